#pragma once

// The enumerations of the SPIR-V specification, under the names that DPC++'s code gives them.

#include <sycl/memory_model.hpp>

#include <cstdint>

/// Put on a function that programs often declare for themselves, with parameter types of their own. The compiler gives
/// such a declaration this body.
#define FALX_REDECLARABLE __attribute__((used, annotate("falx.redeclarable"))) inline

namespace __spv {

struct Scope {
  enum Flag : std::uint32_t { CrossDevice, Device, Workgroup, Subgroup, Invocation };
};

struct MemorySemanticsMask {
  enum Flag : std::uint32_t {
    None = 0,
    Acquire = 0x2,
    Release = 0x4,
    AcquireRelease = 0x8,
    SequentiallyConsistent = 0x10,
    UniformMemory = 0x40,
    SubgroupMemory = 0x80,
    WorkgroupMemory = 0x100,
    CrossWorkgroupMemory = 0x200,
    AtomicCounterMemory = 0x400,
    ImageMemory = 0x800,
  };
};

struct StorageClass {
  enum Flag : std::uint32_t { Workgroup = 4, CrossWorkgroup = 5, Private = 6, Function = 7, Generic = 8 };
};

enum class GroupOperation : std::uint32_t { Reduce, InclusiveScan, ExclusiveScan };

} // namespace __spv

namespace falx::spirv {

/// A scope, a mask of memory semantics or a group operation, given as any integer or enumeration.
struct operand {
  template <typename Number> constexpr operand(Number number) noexcept : word(static_cast<std::uint32_t>(number)) {}

  constexpr bool is_sub_group() const noexcept { return word == __spv::Scope::Subgroup; }

  constexpr sycl::memory_scope scope() const noexcept {
    switch (word) {
    case __spv::Scope::Invocation: return sycl::memory_scope::work_item;
    case __spv::Scope::Subgroup: return sycl::memory_scope::sub_group;
    case __spv::Scope::Workgroup: return sycl::memory_scope::work_group;
    case __spv::Scope::Device: return sycl::memory_scope::device;
    default: return sycl::memory_scope::system;
    }
  }

  constexpr sycl::memory_order order() const noexcept {
    using mask = __spv::MemorySemanticsMask;
    if ((word & mask::SequentiallyConsistent) != 0) return sycl::memory_order::seq_cst;
    const bool acquires = (word & (mask::Acquire | mask::AcquireRelease)) != 0;
    if ((word & (mask::Release | mask::AcquireRelease)) != 0)
      return acquires ? sycl::memory_order::acq_rel : sycl::memory_order::release;
    return acquires ? sycl::memory_order::acquire : sycl::memory_order::relaxed;
  }

  std::uint32_t word;
};

/// Stands beside `std::make_signed_t` in the tables of instructions, for one that takes its operand as it is.
template <typename Value> using same_t = Value;

} // namespace falx::spirv

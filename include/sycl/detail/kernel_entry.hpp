#pragma once

// The annotations that mark a kernel for the compiler, and the variables that identify it to the runtime.

#include <sycl/detail/checks.hpp>
#include <sycl/khr/split_headers/version.hpp>

#include <cstdint>
#include <type_traits>

/// Marks a class whose static-storage variables have a separate copy on each device. In a kernel, the address of such a
/// variable is replaced by one that the runtime passes with the launch.
#define FALX_BOUND_VARIABLES __attribute__((annotate("falx.bound")))

namespace falx::detail {

/// Image tables store these values, so never renumber them.
enum class kernel_kind : std::uint8_t {
  single_task,
  range,    ///< The body runs once for each global id, in groups of the target's choosing.
  nd_range, ///< The body may use groups, sub-groups and local memory.
};

/// A kernel is identified by the address of its slot. The runtime caches its record of the kernel there.
struct kernel_slot {
  void* record = nullptr;
};

template <typename Name, typename Body> __attribute__((used)) inline kernel_slot kernel_slot_v;

/// The address of this variable identifies a kernel name. `Name` is the user's name, or the type of the function object
/// if the kernel is unnamed.
template <typename Name> __attribute__((used)) inline char kernel_name_v;

/// A kernel's name is `Name`, or the type of its function object if the user gave none.
template <typename Name, typename F> using name_or_t = std::conditional_t<std::is_void_v<Name>, F, Name>;

/// `Body` has `static constexpr kernel_kind kind`, `static constexpr int dimensions` and `void operator()() const`,
/// which one work-item runs. A device gets a copy of the body's bytes, and never destroys it. The user's function
/// object is its member `function`.
template <typename Name, typename Body>
__attribute__((used, annotate("falx.kernel", &kernel_slot_v<Name, Body>, &kernel_name_v<Name>,
                              static_cast<int>(Body::kind), +Body::dimensions, sizeof(Body), alignof(Body)))) void
kernel_entry(const Body* body) {
  FALX_IF_CHECKED(__falx_checked_kernel();)
  (*body)();
}

/// Instantiates the entry point, which makes `Body` a kernel of this program, and returns the kernel's slot.
template <typename Name, typename Body> kernel_slot& declare_kernel() {
  static_cast<void>(&kernel_entry<Name, Body>);
  static_cast<void>(&kernel_name_v<Name>);
  return kernel_slot_v<Name, Body>;
}

} // namespace falx::detail

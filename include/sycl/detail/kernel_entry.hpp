#pragma once

// How the headers hand a kernel to the compiler, and name it to the runtime.

#include <cstdint>

/// Lets kernels in other files call this function.
#define SYCL_EXTERNAL __attribute__((annotate("falx.external")))

/// Put on a class whose static variables have a copy on each device. In a kernel, such a variable's address is one that
/// the runtime supplies with the launch.
#define FALX_BOUND_VARIABLES __attribute__((annotate("falx.bound")))

namespace falx::detail {

/// Stored in image tables: never renumber.
enum class kernel_kind : std::uint8_t {
  single_task,
  range,    ///< The body runs once for each global id, in groups of the target's choosing.
  nd_range, ///< The body may use groups, sub-groups and local memory.
};

/// A kernel's identity is the address of its slot. The runtime keeps what it knows of the kernel there.
struct kernel_slot {
  void* record = nullptr;
};

template <typename Name, typename Body> __attribute__((used)) inline kernel_slot kernel_slot_v;

/// Its address stands for a kernel name: the user's type, or the function object's own where none was given.
template <typename Name> __attribute__((used)) inline char kernel_name_v;

/// `Body` has `static constexpr kernel_kind kind`, `static constexpr int dimensions` and `void operator()() const`,
/// which one work-item runs. A device gets a copy of the body's bytes, and never destroys it.
template <typename Name, typename Body>
__attribute__((used, annotate("falx.kernel", &kernel_slot_v<Name, Body>, &kernel_name_v<Name>,
                              static_cast<int>(Body::kind), +Body::dimensions, sizeof(Body), alignof(Body)))) void
kernel_entry(const Body* body) {
  (*body)();
}

/// Makes `Body` a kernel of this program.
template <typename Name, typename Body> kernel_slot& declare_kernel() {
  static_cast<void>(&kernel_entry<Name, Body>);
  static_cast<void>(&kernel_name_v<Name>);
  return kernel_slot_v<Name, Body>;
}

} // namespace falx::detail

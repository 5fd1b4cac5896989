#pragma once

// sycl_ext_oneapi_device_architecture: a device's architecture, for host code and for kernels.
//
// A kernel gets the architecture with its launch, so one parse and one image serve every device. On NVIDIA GPUs it is a
// launch constant, and the driver drops the other branches.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/adl.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/device.hpp>
#include <sycl/ext/oneapi/experimental/architectures.hpp>

namespace falx::detail {

using sycl::ext::oneapi::experimental::arch_category;
using sycl::ext::oneapi::experimental::architecture;

constexpr arch_category family_of(architecture which) noexcept {
  return static_cast<arch_category>(static_cast<std::uint32_t>(which) >> 24);
}

namespace adl_barrier {

/// A chain of conditions on the running device. It calls the function of the first one that holds.
class architecture_chain {
public:
  explicit architecture_chain(bool is_open) noexcept : m_is_open(is_open) {}

  template <typename F> void otherwise(F function) const { call_if(true, function); }

  template <architecture... Values, typename F> architecture_chain else_if_architecture_is(F function) const {
    return call_if(((current() == Values) || ...), function);
  }
  template <arch_category Value, arch_category... Values, typename F>
  architecture_chain else_if_architecture_is(F function) const {
    const arch_category family = detail::family_of(current());
    return call_if(((family == Value) || ... || (family == Values)), function);
  }
#define FALX_COMPARISON(name, operation)                                                                               \
  template <architecture Value, typename F> architecture_chain else_if_architecture_is_##name(F function) const {      \
    return call_if(detail::family_of(current()) == detail::family_of(Value) && current() operation Value, function);   \
  }
  FALX_COMPARISON(lt, <)
  FALX_COMPARISON(le, <=)
  FALX_COMPARISON(gt, >)
  FALX_COMPARISON(ge, >=)
#undef FALX_COMPARISON
  template <architecture Left, architecture Right, typename F>
  architecture_chain else_if_architecture_is_between(F function) const {
    static_assert(detail::family_of(Left) == detail::family_of(Right), "the two architectures must be of one family");
    return call_if(Left <= current() && current() <= Right, function);
  }

private:
  static architecture current() noexcept { return static_cast<architecture>(__falx_architecture()); }

  template <typename F> architecture_chain call_if(bool holds, F& function) const {
    if (m_is_open && holds) function();
    return architecture_chain(m_is_open && !holds);
  }

  bool m_is_open; ///< No condition has held so far.
};

} // namespace adl_barrier
} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

#define FALX_IF_ARCHITECTURE(name, ...)                                                                                \
  falx::detail::architecture_chain name(F function) {                                                                  \
    return falx::detail::architecture_chain(true).else_##name<__VA_ARGS__>(static_cast<F&&>(function));                \
  }
// clang-format off
template <architecture... Values, typename F> FALX_IF_ARCHITECTURE(if_architecture_is, Values...)
template <arch_category Value, arch_category... Values, typename F>
FALX_IF_ARCHITECTURE(if_architecture_is, Value, Values...)
template <architecture Value, typename F> FALX_IF_ARCHITECTURE(if_architecture_is_lt, Value)
template <architecture Value, typename F> FALX_IF_ARCHITECTURE(if_architecture_is_le, Value)
template <architecture Value, typename F> FALX_IF_ARCHITECTURE(if_architecture_is_gt, Value)
template <architecture Value, typename F> FALX_IF_ARCHITECTURE(if_architecture_is_ge, Value)
template <architecture Left, architecture Right, typename F>
FALX_IF_ARCHITECTURE(if_architecture_is_between, Left, Right)
#undef FALX_IF_ARCHITECTURE

namespace info::device {
FALX_DESCRIPTOR(device, architecture, experimental::architecture)
} // namespace info::device
// clang-format on

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>

#pragma once

#include <sycl/detail/hide_macros.inc>

#include <type_traits>

namespace falx::detail::bit_casting {

template <typename To, typename From>
constexpr std::enable_if_t<
    sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> && std::is_trivially_copyable_v<From>, To>
bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

} // namespace falx::detail::bit_casting

namespace sycl {

// Libraries call their own `bit_cast` unqualified, on `half` too. Argument-dependent lookup does not follow a
// using-directive, so this one does not make those calls ambiguous.
using namespace falx::detail::bit_casting;

} // namespace sycl

#include <sycl/detail/restore_macros.inc>

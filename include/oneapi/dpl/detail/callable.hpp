#pragma once

// Adapts a function object whose call operator is not const. Programs pass these to algorithms, but a kernel's captures
// are const.

#include <type_traits>
#include <utility>

namespace falx::detail {

template <typename F> struct called_as_copy {
  template <typename... Arguments>
  auto operator()(Arguments&&... arguments) const -> std::decay_t<std::invoke_result_t<F&, Arguments...>> {
    return F(function)(std::forward<Arguments>(arguments)...);
  }

  F function;
};

template <typename Result, typename Class, typename... Parameters>
std::true_type is_not_const(Result (Class::*)(Parameters...));
std::false_type is_not_const(...);

template <typename F, typename = void> inline constexpr bool calls_without_const_v = false;
template <typename F>
inline constexpr bool calls_without_const_v<F, std::void_t<decltype(&F::operator())>> =
    decltype(detail::is_not_const(&F::operator()))::value;

/// Wraps only such function objects, so that the algorithms can still recognise the standard operators.
template <typename F> auto callable(const F& function) {
  if constexpr (calls_without_const_v<F>)
    return called_as_copy<F>{function};
  else
    return function;
}

} // namespace falx::detail

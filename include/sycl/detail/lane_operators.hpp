#pragma once

// The operators of vec, swizzles and marray. Argument-dependent lookup reaches their namespace only from those classes.
// That hides them as well as friends would be hidden, but they are declared once instead of once for each
// specialisation.

#include <sycl/detail/lanes.hpp>

namespace falx::detail {

/// Converts an operand to the vec or marray `V`. A scalar is repeated in each lane.
template <typename V, typename X> constexpr decltype(auto) as_lanes(const X& x) {
  if constexpr (std::is_base_of_v<V, X>)
    return static_cast<const V&>(x);
  else if constexpr (std::is_convertible_v<const X&, element_t<V>>)
    return V(static_cast<element_t<V>>(x));
  else
    return V(x);
}

/// Assigns through the vec base, because a user's class that derives from vec hides the inherited `operator=`.
template <typename A, typename V> constexpr void assign_lanes(A& target, const V& value) {
  static_cast<std::conditional_t<std::is_base_of_v<V, A>, V, A>&>(target) = value;
}

} // namespace falx::detail

namespace falx::detail::lanewise {

/// A class derives from this to make the operators below visible for it.
template <typename Self> struct operators {};

template <typename X, typename Other>
inline constexpr bool takes_v = has_lanes_v<X> && (std::is_convertible_v<const Other&, element_t<X>> ||
                                                   std::is_convertible_v<const Other&, value_t<X>>);

/// The vec or marray type that both operands are converted to. Two one-lane operands of different types have none, so
/// the built-in scalar operators apply to them.
template <typename A, typename B>
using meeting_t =
    std::enable_if_t<takes_v<A, B> != takes_v<B, A> || (has_lanes_v<A> && std::is_same_v<value_t<A>, value_t<B>>),
                     value_t<std::conditional_t<takes_v<A, B>, A, B>>>;

template <typename X> using own_t = std::enable_if_t<has_lanes_v<X>, value_t<X>>;
template <typename X> using bare_t = std::remove_cv_t<std::remove_reference_t<X>>;

// clang-format off
#define FALX_BINARY(op, name, result)                                                                                  \
  struct name {                                                                                                        \
    template <typename T> constexpr auto operator()(const T& a, const T& b) const { return a op b; }                   \
  };                                                                                                                   \
  template <typename A, typename B, typename V = meeting_t<A, B>>                                                      \
  constexpr result<V> operator op(const A& a, const B& b) {                                                            \
    return detail::map_lanes<result<V>>(name{}, detail::as_lanes<V>(a), detail::as_lanes<V>(b));                       \
  }
// `B` has a default so that the right operand may be a braced list, as in `v += {a, b, c, d}`.
#define FALX_ASSIGNING(op, name)                                                                                       \
  FALX_BINARY(op, name, value_t)                                                                                       \
  template <typename A, typename B = value_t<bare_t<A>>, std::enable_if_t<takes_v<bare_t<A>, B>, int> = 0>             \
  constexpr A& operator op##=(A&& a, const B& b) {                                                                     \
    using V = value_t<bare_t<A>>;                                                                                      \
    detail::assign_lanes(a, detail::map_lanes<V>(name{}, detail::as_lanes<V>(a), detail::as_lanes<V>(b)));             \
    return a;                                                                                                          \
  }
#define FALX_STEP(op)                                                                                                  \
  template <typename A, typename V = own_t<bare_t<A>>> constexpr A& operator op(A&& a) {                               \
    detail::assign_lanes(a, detail::map_lanes<V>([](auto x) { return op x; }, a));                                     \
    return a;                                                                                                          \
  }                                                                                                                    \
  template <typename A, typename V = own_t<bare_t<A>>> constexpr V operator op(A&& a, int) {                           \
    V before = a;                                                                                                      \
    op a;                                                                                                              \
    return before;                                                                                                     \
  }
#define FALX_UNARY(op, result)                                                                                         \
  template <typename A, typename V = own_t<A>> constexpr result<V> operator op(const A& a) {                           \
    return detail::map_lanes<result<V>>([](const auto& x) { return op x; }, a);                                        \
  }
// clang-format on

FALX_ASSIGNING(+, add)
FALX_ASSIGNING(-, subtract)
FALX_ASSIGNING(*, multiply)
FALX_ASSIGNING(/, divide)
FALX_ASSIGNING(%, modulo)
FALX_ASSIGNING(&, bitwise_and)
FALX_ASSIGNING(|, bitwise_or)
FALX_ASSIGNING(^, bitwise_xor)
FALX_ASSIGNING(<<, shift_left)
FALX_ASSIGNING(>>, shift_right)
FALX_BINARY(&&, both, truth_t)
FALX_BINARY(||, either, truth_t)
FALX_BINARY(==, equal, truth_t)
FALX_BINARY(!=, unequal, truth_t)
FALX_BINARY(<, less, truth_t)
FALX_BINARY(>, greater, truth_t)
FALX_BINARY(<=, at_most, truth_t)
FALX_BINARY(>=, at_least, truth_t)
FALX_STEP(++)
FALX_STEP(--)
FALX_UNARY(+, value_t)
FALX_UNARY(-, value_t)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wbool-operation" // The specification gives ~ to lanes of bool too.
FALX_UNARY(~, value_t)
#pragma clang diagnostic pop
FALX_UNARY(!, truth_t)

#undef FALX_BINARY
#undef FALX_ASSIGNING
#undef FALX_STEP
#undef FALX_UNARY

} // namespace falx::detail::lanewise

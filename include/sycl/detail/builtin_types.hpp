#pragma once

// Which arguments a built-in function takes, and what it returns.
//
// Each function is one variadic template. That is quick to parse, and C++ ranks it below every other exact match, so
// under `using namespace sycl` it never competes with ::sqrt, std::max or a function of the user's.

#include <sycl/detail/builtins.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/half.hpp>
#include <sycl/marray.hpp>
#include <sycl/vec.hpp>

namespace falx::detail {

template <typename T>
inline constexpr bool is_floating_v = std::is_same_v<T, float> || std::is_same_v<T, double> ||
                                      std::is_same_v<T, sycl::half> || std::is_same_v<T, sycl::ext::oneapi::bfloat16>;
template <typename T> inline constexpr bool is_integer_v = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <typename T> struct is_type {
  using type = T;
};

/// The first operand that has lanes, or else the last.
template <typename First, typename... Rest> struct shaping : is_type<First> {};
template <typename First, typename Next, typename... Rest>
struct shaping<First, Next, Rest...> : std::conditional_t<has_lanes_v<First>, is_type<First>, shaping<Next, Rest...>> {
};

/// Whether an operand can stand beside a `V`: as another, or as a scalar for each of its lanes.
template <typename V, typename X>
inline constexpr bool fits_v =
    std::is_same_v<value_t<X>, V> || (has_lanes_v<V> && std::is_convertible_v<X, element_t<V>>);

/// The one type of all the operands.
template <std::size_t Arity, typename... X>
using uniform_t = std::enable_if_t<sizeof...(X) == Arity && (fits_v<value_t<typename shaping<X...>::type>, X> && ...),
                                   value_t<typename shaping<X...>::type>>;

template <typename V> using if_floating_t = std::enable_if_t<is_floating_v<element_t<V>>, V>;
template <typename V> using if_integer_t = std::enable_if_t<is_integer_v<element_t<V>>, V>;
template <typename V>
using if_number_t = std::enable_if_t<is_floating_v<element_t<V>> || is_integer_v<element_t<V>>, V>;

// Overload resolution says which floating-point type a scalar asks for: the result's size is that type's. Integers ask
// for none.
char (&asks_for(sycl::half))[2];
char (&asks_for(float))[4];
char (&asks_for(double))[8];
template <typename T> std::enable_if_t<std::is_same_v<T, sycl::ext::oneapi::bfloat16>, float> asks_for(T);
template <typename T> std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, char> asks_for(T);

template <std::size_t Sizes>
using widest_t =
    std::conditional_t<(Sizes >= 8 || Sizes == 1), double, std::conditional_t<(Sizes >= 4), float, sycl::half>>;

template <typename Void, typename... X> struct floating {};
template <typename... X>
struct floating<std::enable_if_t<!(has_lanes_v<X> || ...), decltype((void(detail::asks_for(std::declval<X>())), ...))>,
                X...> : is_type<widest_t<(sizeof(detail::asks_for(std::declval<X>())) | ... | 0)>> {};
template <typename... X>
struct floating<std::enable_if_t<(has_lanes_v<X> || ...), std::void_t<if_floating_t<uniform_t<sizeof...(X), X...>>>>,
                X...> : is_type<uniform_t<sizeof...(X), X...>> {};

/// The type in which a maths function's operands meet. Among scalars that is the widest floating-point type, and double
/// where all are integers.
template <std::size_t Arity, typename... X>
using floating_t = std::enable_if_t<sizeof...(X) == Arity, typename floating<void, X...>::type>;

/// A scalar operand as an element of `V`; one with lanes as it is.
template <typename V, typename X> constexpr decltype(auto) operand_of(const X& x) {
  if constexpr (has_lanes_v<X> && std::is_same_v<value_t<X>, V>)
    return x;
  else
    return static_cast<element_t<V>>(const_cast<X&>(x));
}

} // namespace falx::detail

/// Defines `name` for operands that meet in the type `meeting`, written in terms of their types `X...`. Each lane of
/// the `result` is `function` of those lanes, converted by the alias template `argument`.
#define FALX_LANEWISE(name, meeting, result, argument, function)                                                       \
  template <typename... X, typename V = FALX_UNWRAP meeting> result name(X... x) {                                     \
    using A = argument<::falx::detail::element_t<V>>;                                                                  \
    return ::falx::detail::map_lanes<result>([](auto... e) { return function(static_cast<A>(e)...); },                 \
                                             ::falx::detail::operand_of<V>(x)...);                                     \
  }
#define FALX_UNWRAP(...) __VA_ARGS__

#pragma once

// Traits that decide which arguments a SYCL built-in function accepts, and what it returns.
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

/// Selects the operand that gives the result its shape: the first vec or marray, or else the last operand.
template <typename First, typename... Rest> struct shaping : is_type<First> {};
template <typename First, typename Next, typename... Rest>
struct shaping<First, Next, Rest...> : std::conditional_t<has_lanes_v<First>, is_type<First>, shaping<Next, Rest...>> {
};

/// Whether `X` can be an operand together with a `V`: it is a `V` too, or a scalar to repeat in each lane.
template <typename V, typename X>
inline constexpr bool fits_v =
    std::is_same_v<value_t<X>, V> || (has_lanes_v<V> && std::is_convertible_v<X, element_t<V>>);

/// The common type of the operands. Substitution fails if they have none, or if there are not `Arity` of them.
template <std::size_t Arity, typename... X>
using uniform_t = std::enable_if_t<sizeof...(X) == Arity && (fits_v<value_t<typename shaping<X...>::type>, X> && ...),
                                   value_t<typename shaping<X...>::type>>;

template <typename V> using if_floating_t = std::enable_if_t<is_floating_v<element_t<V>>, V>;
template <typename V> using if_integer_t = std::enable_if_t<is_integer_v<element_t<V>>, V>;
template <typename V>
using if_number_t = std::enable_if_t<is_floating_v<element_t<V>> || is_integer_v<element_t<V>>, V>;

// These overloads map a scalar to the floating-point type that it requires, encoded as the size of the return type.
// Integers require none, and give size 1.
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

/// The type that a maths function converts its operands to. For scalars that is the widest floating-point type among
/// them, or double if all are integers.
template <std::size_t Arity, typename... X>
using floating_t = std::enable_if_t<sizeof...(X) == Arity, typename floating<void, X...>::type>;

/// Converts a scalar operand to `V`'s element type, and returns a vec, swizzle or marray unchanged.
template <typename V, typename X> constexpr decltype(auto) operand_of(const X& x) {
  if constexpr (has_lanes_v<X> && std::is_same_v<value_t<X>, V>)
    return x;
  else
    return static_cast<element_t<V>>(const_cast<X&>(x));
}

} // namespace falx::detail

/// Defines the built-in function `name`. `meeting` computes the operands' common type `V` from their types `X...`. Each
/// lane of the `result` is `function` applied to the operands' lanes, after converting them to `argument<element>`.
#define FALX_LANEWISE(name, meeting, result, argument, function)                                                       \
  template <typename... X, typename V = FALX_UNWRAP meeting> result name(X... x) {                                     \
    using A = argument<::falx::detail::element_t<V>>;                                                                  \
    return ::falx::detail::map_lanes<result>([](auto... e) { return function(static_cast<A>(e)...); },                 \
                                             ::falx::detail::operand_of<V>(x)...);                                     \
  }
#define FALX_UNWRAP(...) __VA_ARGS__

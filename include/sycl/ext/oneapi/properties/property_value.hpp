#pragma once

// A single property of sycl_ext_oneapi_properties, and the traits that describe it.
//
// To add a property, define its key and specialise `is_property_key` and `is_property_key_of` for it. The value of a
// compile-time property is a `property_value`. A run-time property is a class that serves as its own key.

#include <sycl/detail/hide_macros.inc>

#include <sycl/khr/split_headers/version.hpp>

#include <type_traits>

namespace sycl::ext::oneapi::experimental {

/// What a property with these parameters offers. `value` and `value_t` need a single parameter.
template <typename... Parameters> struct property_parameters {};
template <typename Parameter> struct property_parameters<Parameter> {
  using value_t = Parameter;
};
template <typename Number, Number Value> struct property_parameters<std::integral_constant<Number, Value>> {
  using value_t = std::integral_constant<Number, Value>;
  static constexpr Number value = Value;
};

template <typename Key, typename... Parameters> struct property_value : property_parameters<Parameters...> {
  using key_t = Key;
};

template <typename Key, typename... Left, typename... Right>
constexpr bool operator==(property_value<Key, Left...> left, property_value<Key, Right...> right) noexcept {
  return std::is_same_v<decltype(left), decltype(right)>;
}
template <typename Key, typename... Left, typename... Right>
constexpr bool operator!=(property_value<Key, Left...> left, property_value<Key, Right...> right) noexcept {
  return !(left == right);
}

template <typename Key> struct is_property_key : std::false_type {};
template <typename Key, typename Object> struct is_property_key_of : std::false_type {};

template <typename Value> struct is_property_value : is_property_key<Value> {};
template <typename Key, typename... Parameters>
struct is_property_value<property_value<Key, Parameters...>> : std::true_type {};

template <typename Value, typename Object> struct is_property_value_of : is_property_key_of<Value, Object> {};
template <typename Key, typename... Parameters, typename Object>
struct is_property_value_of<property_value<Key, Parameters...>, Object> : is_property_key_of<Key, Object> {};

template <typename Key> inline constexpr bool is_property_key_v = is_property_key<Key>::value;
template <typename Value> inline constexpr bool is_property_value_v = is_property_value<Value>::value;
template <typename Key, typename Object>
inline constexpr bool is_property_key_of_v = is_property_key_of<Key, Object>::value;
template <typename Value, typename Object>
inline constexpr bool is_property_value_of_v = is_property_value_of<Value, Object>::value;

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>

#pragma once

// The list of sycl_ext_oneapi_properties. Its type says which properties it holds, and the values of the constant ones.

#include <sycl/detail/hide_macros.inc>

#include <sycl/ext/oneapi/properties/property_value.hpp>
#include <sycl/is_device_copyable.hpp>

#include <cstddef>
#include <type_traits>

namespace falx::detail {

template <typename Value> struct property_key {
  using type = Value;
};
template <typename Key, typename... Parameters>
struct property_key<sycl::ext::oneapi::experimental::property_value<Key, Parameters...>> {
  using type = Key;
};
template <typename Value> using property_key_t = typename property_key<Value>::type;

template <typename Wanted, typename... Types>
inline constexpr std::size_t occurrences_v = (std::size_t{0} + ... + std::is_same_v<Wanted, Types>);

/// The position of the first true argument.
template <typename... Truths> constexpr std::size_t first_true(Truths... truths) noexcept {
  std::size_t position = 0;
  static_cast<void>(((truths || (++position, false)) || ...));
  return position;
}

template <typename Type> constexpr const char* spelling_of() noexcept { return __PRETTY_FUNCTION__; }

/// How many of the values sort before this one. They sort by spelling, so a new property needs no registered number.
template <typename Value, typename... Values>
inline constexpr std::size_t property_rank_v =
    (std::size_t{0} + ... + (__builtin_strcmp(detail::spelling_of<Values>(), detail::spelling_of<Value>()) < 0));

template <typename... Values> struct property_order {
  /// The value that sorting moves to the position of `Value`. A repeated one stays, so that `properties` reports it.
  template <typename Value> static constexpr std::size_t replacement() noexcept {
    const std::size_t position = detail::first_true(std::is_same_v<Value, Values>...);
    const std::size_t found = detail::first_true(property_rank_v<Values, Values...> == position...);
    return ((occurrences_v<Values, Values...> == 1) && ...) ? found : position;
  }
};
template <typename Value, typename... Values>
using sorted_property_t = __type_pack_element<property_order<Values...>::template replacement<Value>(), Values...>;

template <typename... Values> struct property_store : Values... {};

template <typename Value> constexpr Value given_or_default() { return Value{}; }
template <typename Value, typename First, typename... Rest>
constexpr Value given_or_default(const First& first, const Rest&... rest) {
  if constexpr (std::is_same_v<Value, First>)
    return first;
  else
    return detail::given_or_default<Value>(rest...);
}

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <typename... Values> class properties {
  static_assert((is_property_value_v<Values> && ...),
                "a properties list holds only property values, such as sub_group_size<32>");
  static_assert(
      ((falx::detail::occurrences_v<falx::detail::property_key_t<Values>, falx::detail::property_key_t<Values>...> ==
        1) &&
       ...),
      "a property may be given only once: remove one of its values");

  /// Among keys, this is true only for run-time properties, which are their own values.
  template <typename Key> static constexpr bool holds = falx::detail::occurrences_v<Key, Values...> != 0;

public:
  /// Takes values in any order. Those that can be default-constructed may be left out.
  template <typename... Given, std::enable_if_t<(holds<Given> && ...), int> = 0>
  constexpr properties(Given... given) : m_values{falx::detail::given_or_default<Values>(given...)...} {}

  template <typename Key> static constexpr bool has_property() {
    return (std::is_same_v<Key, falx::detail::property_key_t<Values>> || ...);
  }

  template <typename Key, std::enable_if_t<holds<Key>, int> = 0> constexpr Key get_property() const {
    return static_cast<const Key&>(m_values);
  }
  template <typename Key, std::enable_if_t<has_property<Key>() && !holds<Key>, int> = 0>
  static constexpr auto get_property() {
    return __type_pack_element<falx::detail::first_true(std::is_same_v<Key, falx::detail::property_key_t<Values>>...),
                               Values...>{};
  }

private:
  falx::detail::property_store<Values...> m_values;
};

template <typename... Values>
properties(Values...) -> properties<falx::detail::sorted_property_t<Values, Values...>...>;

using empty_properties_t = properties<>;

template <typename List> struct is_property_list : std::false_type {};
template <typename... Values> struct is_property_list<properties<Values...>> : std::true_type {};
template <typename List> inline constexpr bool is_property_list_v = is_property_list<List>::value;

} // namespace sycl::ext::oneapi::experimental

template <typename... Values>
struct sycl::is_device_copyable<sycl::ext::oneapi::experimental::properties<Values...>>
    : std::bool_constant<(sycl::is_device_copyable_v<Values> && ...)> {};

namespace falx::detail {

template <typename List>
using if_property_list = std::enable_if_t<sycl::ext::oneapi::experimental::is_property_list_v<List>, int>;

/// The value of a compile-time property that has one number as its parameter, or `otherwise` if the list lacks it.
template <typename Key, typename List, typename Number> constexpr Number property_or(Number otherwise) noexcept {
  if constexpr (List::template has_property<Key>())
    return List::template get_property<Key>().value;
  else
    return otherwise;
}

} // namespace falx::detail

#include <sycl/detail/restore_macros.inc>

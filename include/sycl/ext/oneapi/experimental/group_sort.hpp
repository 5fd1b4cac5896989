#pragma once

// The functions of sycl_ext_oneapi_group_sort. Each takes a group and a sorter, or else a group helper and perhaps a
// comparison, from which it makes a default sorter. <sycl/sycl.hpp> leaves them out, to keep builds quick.

#include <sycl/detail/hide_macros.inc>

#include <sycl/ext/oneapi/experimental/group_helpers_sorters.hpp>

#include <cstddef>
#include <functional>
#include <tuple>
#include <type_traits>

#define SYCL_EXT_ONEAPI_GROUP_SORT 2

namespace falx::detail {

/// Well-formed for a group helper, and for a comparison that cannot be mistaken for the properties after it.
template <typename Helper, typename Compare>
using if_helper_and_comparison =
    std::enable_if_t<sycl::is_group_v<std::decay_t<decltype(std::declval<Helper&>().get_group())>> &&
                         !sycl::ext::oneapi::experimental::is_property_list_v<Compare>,
                     decltype(static_cast<void>(std::declval<Helper&>().get_memory()), 0)>;

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

#define FALX_HELPER                                                                                                    \
  typename Helper, typename Compare = std::less<>, falx::detail::if_helper_and_comparison<Helper, Compare> = 0
#define FALX_PROPERTIES typename Properties = empty_properties_t, falx::detail::if_property_list<Properties> = 0

template <typename Group, typename Iterator, typename Sorter>
falx::detail::if_group<Group, void> joint_sort(Group g, Iterator first, Iterator last, Sorter sorter) {
  sorter(g, first, last);
}
template <typename Iterator, FALX_HELPER>
void joint_sort(Helper helper, Iterator first, Iterator last, Compare less = {}) {
  default_sorters::joint_sorter<Compare>(helper.get_memory(), less)(helper.get_group(), first, last);
}

template <typename Group, typename Key, typename Sorter>
falx::detail::if_group<Group, Key> sort_over_group(Group g, Key key, Sorter sorter) {
  return sorter(g, key);
}
template <typename Key, FALX_HELPER> Key sort_over_group(Helper helper, Key key, Compare less = {}) {
  return default_sorters::group_sorter<Key, Compare>(helper.get_memory(), less)(helper.get_group(), key);
}

template <typename Group, typename Key, std::size_t Count, typename Sorter, FALX_PROPERTIES>
falx::detail::if_group<Group, void> sort_over_group(Group g, span<Key, Count> keys, Sorter sorter,
                                                    Properties list = {}) {
  sorter(g, keys, list);
}
template <typename Key, std::size_t Count, FALX_HELPER, FALX_PROPERTIES>
void sort_over_group(Helper helper, span<Key, Count> keys, Compare less = {}, Properties list = {}) {
  default_sorters::group_sorter<Key, Compare, Count>(helper.get_memory(), less)(helper.get_group(), keys, list);
}
template <typename Key, std::size_t Count, typename... Values, FALX_HELPER>
void sort_over_group(Helper helper, span<Key, Count> keys, properties<Values...> list) {
  experimental::sort_over_group(helper, keys, Compare{}, list);
}

template <typename Group, typename Key, typename Value, typename Sorter>
falx::detail::if_group<Group, std::tuple<Key, Value>> sort_key_value_over_group(Group g, Key key, Value value,
                                                                                Sorter sorter) {
  return sorter(g, key, value);
}
template <typename Key, typename Value, FALX_HELPER>
std::tuple<Key, Value> sort_key_value_over_group(Helper helper, Key key, Value value, Compare less = {}) {
  return default_sorters::group_key_value_sorter<Key, Value, Compare>(helper.get_memory(), less)(helper.get_group(),
                                                                                                 key, value);
}

template <typename Group, typename Key, typename Value, std::size_t Count, typename Sorter, FALX_PROPERTIES>
falx::detail::if_group<Group, void> sort_key_value_over_group(Group g, span<Key, Count> keys, span<Value, Count> values,
                                                              Sorter sorter, Properties list = {}) {
  sorter(g, keys, values, list);
}
template <typename Key, typename Value, std::size_t Count, FALX_HELPER, FALX_PROPERTIES>
void sort_key_value_over_group(Helper helper, span<Key, Count> keys, span<Value, Count> values, Compare less = {},
                               Properties list = {}) {
  default_sorters::group_key_value_sorter<Key, Value, Compare, Count>(helper.get_memory(), less)(helper.get_group(),
                                                                                                 keys, values, list);
}
template <typename Key, typename Value, std::size_t Count, typename... Values, FALX_HELPER>
void sort_key_value_over_group(Helper helper, span<Key, Count> keys, span<Value, Count> values,
                               properties<Values...> list) {
  experimental::sort_key_value_over_group(helper, keys, values, Compare{}, list);
}

#undef FALX_HELPER
#undef FALX_PROPERTIES

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>

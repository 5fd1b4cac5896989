#pragma once

// Sorting, and the algorithms on sorted ranges.

#include <falx/algorithms/search.hpp>
#include <falx/algorithms/sort.hpp>
#include <oneapi/dpl/detail/callable.hpp>
#include <oneapi/dpl/detail/device_ranges.hpp>

#include <algorithm>

namespace oneapi::dpl {

template <typename Iterator, typename Compare = std::less<>>
void stable_sort(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Compare compare = {}) {
  falx::detail::device_ranges ranges(policy);
  const auto data = falx::detail::update_range(ranges, first, last);
  ranges.finish(falx::algorithms::sort(ranges.queue(), data.first, data.last, falx::detail::callable(compare)));
}

template <typename Iterator, typename Compare = std::less<>>
void sort(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Compare compare = {}) {
  dpl::stable_sort(policy, first, last, compare);
}

template <typename Keys, typename Values, typename Compare = std::less<>>
void stable_sort_by_key(const falx::detail::any_policy& policy, Keys first, Keys last, Values values,
                        Compare compare = {}) {
  falx::detail::device_ranges ranges(policy);
  const auto keys = falx::detail::update_range(ranges, first, last);
  ranges.finish(falx::algorithms::sort_by_key(ranges.queue(), keys.first, keys.last, ranges.update(values, keys.count),
                                              falx::detail::callable(compare)));
}

template <typename Keys, typename Values, typename Compare = std::less<>>
void sort_by_key(const falx::detail::any_policy& policy, Keys first, Keys last, Values values, Compare compare = {}) {
  dpl::stable_sort_by_key(policy, first, last, values, compare);
}

template <typename Left, typename Right, typename Out, typename Compare = std::less<>>
Out merge(const falx::detail::queue_policy& policy, Left first, Left last, Right other, Right other_last, Out out,
          Compare compare = {}) {
  falx::detail::device_ranges ranges(policy);
  const auto left = falx::detail::read_range(ranges, first, last);
  const auto right = falx::detail::read_range(ranges, other, other_last);
  ranges.finish(falx::algorithms::merge(ranges.queue(), left.first, left.last, right.first, right.last,
                                        ranges.write(out, left.count + right.count), falx::detail::callable(compare)));
  return out + (left.count + right.count);
}

// Unlike the standard library's, each of these looks for many values, and writes an answer for each.
#define FALX_SEARCH(name)                                                                                              \
  template <typename Sorted, typename Values, typename Out, typename Compare = std::less<>>                            \
  Out name(const falx::detail::any_policy& policy, Sorted first, Sorted last, Values values, Values values_last,       \
           Out out, Compare compare = {}) {                                                                            \
    falx::detail::device_ranges ranges(policy);                                                                        \
    const auto sorted = falx::detail::read_range(ranges, first, last);                                                 \
    const auto sought = falx::detail::read_range(ranges, values, values_last);                                         \
    ranges.finish(falx::algorithms::name(ranges.queue(), sorted.first, sorted.last, sought.first, sought.last,         \
                                         ranges.write(out, sought.count), falx::detail::callable(compare)));           \
    return out + (values_last - values);                                                                               \
  }                                                                                                                    \
  using std::name;
FALX_SEARCH(lower_bound)
FALX_SEARCH(upper_bound)
FALX_SEARCH(binary_search)
#undef FALX_SEARCH

} // namespace oneapi::dpl

FALX_STANDARD_ALGORITHM(stable_sort)
FALX_STANDARD_ALGORITHM(sort)
FALX_STANDARD_ALGORITHM(merge)

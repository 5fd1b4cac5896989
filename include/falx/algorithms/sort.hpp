#pragma once

// Sorting and merging. All are stable. A sort needs one more copy of the data, and at most 5% besides.

#include <sycl/detail/hide_macros.inc>

#include <falx/algorithms/detail/merge_chunks.hpp>
#include <falx/algorithms/detail/merge_tiles.hpp>
#include <falx/algorithms/detail/onesweep.hpp>
#include <falx/algorithms/detail/radix_chunks.hpp>
#include <falx/algorithms/detail/tuning.hpp>
#include <falx/algorithms/iterators.hpp>
#include <falx/algorithms/pending.hpp>

#include <cstddef>
#include <functional>
#include <tuple>
#include <type_traits>

namespace falx::detail {

template <typename Compare, typename Key, typename Value>
void radix_sort(device_work& work, radix_arrays<Key, Value> data, std::size_t count) {
  using order = radix_order<Key, is_descending_v<Compare, Key>>;
  const radix_arrays<Key, Value> spare{work.allocate<Key>(count),
                                       data.has_values ? work.allocate<Value>(count) : nullptr};
  if (suits_tiles(work) && onesweep_tile<order, radix_shape, Key, Value>::fits(work.queue().get_device())) {
    detail::onesweep<order, radix_shape>(work, count, data, spare);
  } else {
    detail::radix_sort_by_chunks<order>(work, count, data, spare);
  }
  if (order::passes % 2 != 0) {
    work.copy(spare.keys, data.keys, count);
    if (data.has_values) work.copy(spare.values, data.values, count);
  }
}

template <typename Iterator, typename Compare>
void merge_sort(device_work& work, Iterator first, std::size_t count, const Compare& compare) {
  if constexpr (fits_tiles_v<iterator_value_t<Iterator>>) {
    if (suits_tiles(work)) return detail::merge_sort_by_tiles(work, first, count, compare);
  }
  detail::merge_sort_by_chunks(work, first, count, compare);
}

template <typename Job> void merge_runs(device_work& work, const Job& job) {
  using T = typename Job::value_type;
  if constexpr (fits_tiles_v<T>) {
    if (suits_tiles(work)) return detail::merge_by_tiles(work, job, detail::allocate_splits<T>(work, job.total));
  }
  detail::merge_by_chunks(work, job);
}

template <typename Keys, typename Values, typename Compare>
inline constexpr bool suits_radix_sort_v =
    std::is_pointer_v<Keys> && std::is_pointer_v<Values> && is_radix_order_v<iterator_value_t<Keys>, Compare> &&
    sizeof(iterator_value_t<Values>) <= 64;

} // namespace falx::detail

namespace falx::algorithms::no_adl {

/// A radix sort for an array of numbers under `std::less` or `std::greater`, and a merge sort for all else.
template <typename Iterator, typename Compare = std::less<>>
pending<> sort(sycl::queue& q, Iterator first, Iterator last, Compare compare = {}) {
  detail::device_work work(q);
  if (const std::size_t count = detail::length(first, last); count > 1) {
    if constexpr (detail::suits_radix_sort_v<Iterator, detail::no_value*, Compare>) {
      detail::radix_sort<Compare, detail::iterator_value_t<Iterator>, detail::no_value>(work, {first, nullptr}, count);
    } else {
      detail::merge_sort(work, first, count, compare);
    }
  }
  return pending<>(std::move(work));
}

template <typename Keys, typename Values, typename Compare = std::less<>>
pending<> sort_by_key(sycl::queue& q, Keys first, Keys last, Values values, Compare compare = {}) {
  detail::device_work work(q);
  if (const std::size_t count = detail::length(first, last); count > 1) {
    if constexpr (detail::suits_radix_sort_v<Keys, Values, Compare>) {
      detail::radix_sort<Compare, detail::iterator_value_t<Keys>, detail::iterator_value_t<Values>>(
          work, {first, values}, count);
    } else {
      detail::merge_sort(work, zip_iterator<Keys, Values>(first, values), count,
                         [=](const auto& a, const auto& b) { return compare(std::get<0>(a), std::get<0>(b)); });
    }
  }
  return pending<>(std::move(work));
}

/// Among equal elements, the first range's come first. The output overlaps neither range.
template <typename Left, typename Right, typename Out, typename Compare = std::less<>>
pending<> merge(sycl::queue& q, Left left, Left left_end, Right right, Right right_end, Out out, Compare compare = {}) {
  detail::device_work work(q);
  const std::size_t left_count = detail::length(left, left_end);
  if (const std::size_t total = left_count + detail::length(right, right_end); total != 0)
    detail::merge_runs(
        work, detail::merge_two_ranges<Left, Right, Out, Compare>{left, right, out, compare, left_count, total});
  return pending<>(std::move(work));
}

} // namespace falx::algorithms::no_adl

#include <sycl/detail/restore_macros.inc>

#pragma once

// Searches of a sorted range, for many values at once. Each writes one answer for each value.

#include <sycl/detail/hide_macros.inc>

#include <falx/algorithms/elementwise.hpp>

#include <cstddef>
#include <functional>

namespace falx::detail {

/// The number of leading elements for which `is_before` holds.
template <typename Iterator, typename IsBefore>
std::size_t partition_point(Iterator first, std::size_t count, const IsBefore& is_before) {
  std::size_t low = 0;
  for (; count > 1; count -= count / 2) low += is_before(detail::at(first, low + count / 2 - 1)) ? count / 2 : 0;
  return low + (count == 1 && is_before(detail::at(first, low)));
}

} // namespace falx::detail

namespace falx::algorithms::no_adl {

template <typename Sorted, typename Values, typename Out, typename Compare = std::less<>>
pending<> lower_bound(sycl::queue& q, Sorted first, Sorted last, Values values, Values values_end, Out out,
                      Compare compare = {}) {
  return algorithms::transform(q, values, values_end, out, [=, count = detail::length(first, last)](const auto& value) {
    return detail::partition_point(first, count, [&](const auto& element) { return compare(element, value); });
  });
}

template <typename Sorted, typename Values, typename Out, typename Compare = std::less<>>
pending<> upper_bound(sycl::queue& q, Sorted first, Sorted last, Values values, Values values_end, Out out,
                      Compare compare = {}) {
  return algorithms::lower_bound(q, first, last, values, values_end, out,
                                 [=](const auto& element, const auto& value) { return !compare(value, element); });
}

template <typename Sorted, typename Values, typename Out, typename Compare = std::less<>>
pending<> binary_search(sycl::queue& q, Sorted first, Sorted last, Values values, Values values_end, Out out,
                        Compare compare = {}) {
  return algorithms::transform(q, values, values_end, out, [=, count = detail::length(first, last)](const auto& value) {
    const std::size_t position =
        detail::partition_point(first, count, [&](const auto& element) { return compare(element, value); });
    return position != count && !compare(value, detail::at(first, position));
  });
}

} // namespace falx::algorithms::no_adl

#include <sycl/detail/restore_macros.inc>

#pragma once

// The standard algorithms that only read.

#include <falx/algorithms/reduce.hpp>
#include <oneapi/dpl/detail/callable.hpp>
#include <oneapi/dpl/detail/device_ranges.hpp>

#include <algorithm>
#include <utility>

namespace oneapi::dpl {

template <typename Iterator, typename Predicate>
Iterator find_if(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Predicate predicate) {
  falx::detail::device_ranges ranges(policy);
  const auto in = falx::detail::read_range(ranges, first, last);
  return first + falx::algorithms::find_if(ranges.queue(), in.first, in.last, falx::detail::callable(predicate)).get();
}

template <typename Iterator, typename Predicate>
Iterator find_if_not(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Predicate predicate) {
  return dpl::find_if(policy, first, last,
                      [=](const auto& element) { return !falx::detail::callable(predicate)(element); });
}

template <typename Iterator, typename T>
Iterator find(const falx::detail::queue_policy& policy, Iterator first, Iterator last, const T& value) {
  return dpl::find_if(policy, first, last, [=](const auto& element) { return element == value; });
}

template <typename Iterator, typename Predicate>
bool any_of(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Predicate predicate) {
  return dpl::find_if(policy, first, last, predicate) != last;
}

template <typename Iterator, typename Predicate>
bool all_of(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Predicate predicate) {
  return dpl::find_if_not(policy, first, last, predicate) == last;
}

template <typename Iterator, typename Predicate>
bool none_of(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Predicate predicate) {
  return !dpl::any_of(policy, first, last, predicate);
}

template <typename Iterator, typename Predicate>
std::ptrdiff_t count_if(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Predicate predicate) {
  falx::detail::device_ranges ranges(policy);
  const auto in = falx::detail::read_range(ranges, first, last);
  return static_cast<std::ptrdiff_t>(
      falx::algorithms::count_if(ranges.queue(), in.first, in.last, falx::detail::callable(predicate)).get());
}

template <typename Iterator, typename T>
std::ptrdiff_t count(const falx::detail::queue_policy& policy, Iterator first, Iterator last, const T& value) {
  return dpl::count_if(policy, first, last, [=](const auto& element) { return element == value; });
}

template <typename Left, typename Right, typename Equal = std::equal_to<>>
std::pair<Left, Right> mismatch(const falx::detail::queue_policy& policy, Left first, Left last, Right other,
                                Equal equal = {}) {
  const auto pairs = dpl::make_zip_iterator(first, other);
  const auto differs = [=](const auto& pair) {
    return !falx::detail::callable(equal)(std::get<0>(pair), std::get<1>(pair));
  };
  const std::ptrdiff_t position = dpl::find_if(policy, pairs, pairs + (last - first), differs) - pairs;
  return {first + position, other + position};
}

template <typename Left, typename Right, typename Equal = std::equal_to<>>
bool equal(const falx::detail::queue_policy& policy, Left first, Left last, Right other, Equal is_equal = {}) {
  return dpl::mismatch(policy, first, last, other, is_equal).first == last;
}

template <typename Left, typename Right>
bool equal(const falx::detail::queue_policy& policy, Left first, Left last, Right other, Right other_last) {
  return last - first == other_last - other && dpl::equal(policy, first, last, other);
}

template <typename Iterator, typename Predicate = std::equal_to<>>
Iterator adjacent_find(const falx::detail::queue_policy& policy, Iterator first, Iterator last,
                       Predicate predicate = {}) {
  if (first == last) return last;
  const auto found = dpl::mismatch(policy, first, last - 1, first + 1, [=](const auto& a, const auto& b) {
    return !falx::detail::callable(predicate)(a, b);
  });
  return found.second == last ? last : found.first;
}

template <typename Iterator, typename Compare = std::less<>>
bool is_sorted(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Compare compare = {}) {
  return dpl::adjacent_find(policy, first, last, [=](const auto& a, const auto& b) {
           return falx::detail::callable(compare)(b, a);
         }) == last;
}

template <typename Iterator, typename Compare = std::less<>>
Iterator min_element(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Compare compare = {}) {
  falx::detail::device_ranges ranges(policy);
  const auto in = falx::detail::read_range(ranges, first, last);
  return first +
         falx::algorithms::min_element(ranges.queue(), in.first, in.last, falx::detail::callable(compare)).get();
}

template <typename Iterator, typename Compare = std::less<>>
Iterator max_element(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Compare compare = {}) {
  return dpl::min_element(policy, first, last,
                          [=](const auto& a, const auto& b) { return falx::detail::callable(compare)(b, a); });
}

/// The first of the least elements, and the last of the greatest.
template <typename Iterator, typename Compare = std::less<>>
std::pair<Iterator, Iterator> minmax_element(const falx::detail::queue_policy& policy, Iterator first, Iterator last,
                                             Compare compare = {}) {
  falx::detail::device_ranges ranges(policy);
  const auto in = falx::detail::read_range(ranges, first, last);
  auto least = falx::algorithms::min_element(ranges.queue(), in.first, in.last, falx::detail::callable(compare));
  auto greatest =
      falx::detail::start_choice(ranges.queue(), in.first, in.count, [=](const auto& later, const auto& earlier) {
        return !falx::detail::callable(compare)(later, earlier);
      });
  return {first + least.get(), first + greatest.get()};
}

} // namespace oneapi::dpl

FALX_STANDARD_ALGORITHM(find_if)
FALX_STANDARD_ALGORITHM(find_if_not)
FALX_STANDARD_ALGORITHM(find)
FALX_STANDARD_ALGORITHM(any_of)
FALX_STANDARD_ALGORITHM(all_of)
FALX_STANDARD_ALGORITHM(none_of)
FALX_STANDARD_ALGORITHM(count_if)
FALX_STANDARD_ALGORITHM(count)
FALX_STANDARD_ALGORITHM(mismatch)
FALX_STANDARD_ALGORITHM(equal)
FALX_STANDARD_ALGORITHM(adjacent_find)
FALX_STANDARD_ALGORITHM(is_sorted)
FALX_STANDARD_ALGORITHM(min_element)
FALX_STANDARD_ALGORITHM(max_element)
FALX_STANDARD_ALGORITHM(minmax_element)

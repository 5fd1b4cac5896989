#pragma once

// Algorithms that reduce a range to one value. A position is an offset from `first`, and equals the range's length if
// nothing is found.

#include <sycl/detail/hide_macros.inc>

#include <falx/algorithms/detail/reduce.hpp>
#include <falx/algorithms/pending.hpp>

#include <cstddef>
#include <functional>

namespace falx::detail {

/// Finds the position of the best element, where `prefers(later, earlier)` says whether a later one beats an earlier
/// one.
template <typename Iterator, typename Prefers>
algorithms::pending<std::size_t> start_choice(sycl::queue& q, Iterator first, std::size_t count,
                                              const Prefers& prefers) {
  struct candidate {
    std::size_t position; // This is the first member, so the result can be read as a position.
    maybe<iterator_value_t<Iterator>> element;
  };
  const auto load = [=](std::size_t i) {
    return candidate{i, static_cast<iterator_value_t<Iterator>>(detail::at(first, i))};
  };
  const auto choose = [=](const candidate& earlier, const candidate& later) {
    return !earlier.element.present || prefers(later.element.value, earlier.element.value) ? later : earlier;
  };
  device_work work(q);
  const void* const chosen = count == 0 ? nullptr : detail::reduce_indices(work, count, load, candidate{0, {}}, choose);
  return {std::move(work), static_cast<const std::size_t*>(chosen), 0};
}

} // namespace falx::detail

namespace falx::algorithms::no_adl {

/// `op` must be associative. It need not commute: operands keep their order, with `init` first.
template <typename Iterator, typename T, typename Op, typename F>
pending<T> transform_reduce(sycl::queue& q, Iterator first, Iterator last, T init, Op op, F function) {
  const auto load = [=](std::size_t i) -> T { return function(detail::at(first, i)); };
  return detail::start_reduce(q, detail::length(first, last), load, init, op);
}

template <typename Iterator, typename Other, typename T, typename Op, typename F>
pending<T> transform_reduce(sycl::queue& q, Iterator first, Iterator last, Other other, T init, Op op, F function) {
  const auto load = [=](std::size_t i) -> T { return function(detail::at(first, i), detail::at(other, i)); };
  return detail::start_reduce(q, detail::length(first, last), load, init, op);
}

template <typename Iterator, typename T = detail::iterator_value_t<Iterator>, typename Op = std::plus<>>
pending<T> reduce(sycl::queue& q, Iterator first, Iterator last, T init = {}, Op op = {}) {
  const auto load = [=](std::size_t i) { return static_cast<T>(detail::at(first, i)); };
  return detail::start_reduce(q, detail::length(first, last), load, init, op);
}

template <typename Iterator, typename Predicate>
pending<std::size_t> count_if(sycl::queue& q, Iterator first, Iterator last, Predicate predicate) {
  const auto load = [=](std::size_t i) -> std::size_t { return predicate(detail::at(first, i)) ? 1 : 0; };
  return detail::start_reduce(q, detail::length(first, last), load, std::size_t{0}, sycl::plus<>());
}

/// Tests every element, wherever the first match lies.
template <typename Iterator, typename Predicate>
pending<std::size_t> find_if(sycl::queue& q, Iterator first, Iterator last, Predicate predicate) {
  const std::size_t count = detail::length(first, last);
  const auto load = [=](std::size_t i) { return predicate(detail::at(first, i)) ? i : count; };
  return detail::start_reduce(q, count, load, count, sycl::minimum<>());
}

/// The first of the least elements.
template <typename Iterator, typename Compare = std::less<>>
pending<std::size_t> min_element(sycl::queue& q, Iterator first, Iterator last, Compare compare = {}) {
  return detail::start_choice(q, first, detail::length(first, last), compare);
}

/// The first of the greatest elements.
template <typename Iterator, typename Compare = std::less<>>
pending<std::size_t> max_element(sycl::queue& q, Iterator first, Iterator last, Compare compare = {}) {
  return detail::start_choice(q, first, detail::length(first, last),
                              [=](const auto& later, const auto& earlier) { return compare(earlier, later); });
}

} // namespace falx::algorithms::no_adl

#include <sycl/detail/restore_macros.inc>

#pragma once

// Algorithms that process each element independently.

#include <sycl/detail/hide_macros.inc>

#include <falx/algorithms/pending.hpp>

#include <cstddef>
#include <utility>

namespace falx::algorithms::no_adl {

/// Calls `function(index)` for each `std::size_t` below `count`.
template <typename F> pending<> for_each_index(sycl::queue& q, std::size_t count, F function) {
  detail::device_work work(q);
  work.for_each_index(count, function);
  return pending<>(std::move(work));
}

template <typename Iterator, typename F> pending<> for_each(sycl::queue& q, Iterator first, Iterator last, F function) {
  return algorithms::for_each_index(q, detail::length(first, last), [=](std::size_t i) {
    auto&& element = detail::at(first, i);
    function(element);
  });
}

template <typename In, typename Out, typename F>
pending<> transform(sycl::queue& q, In first, In last, Out out, F function) {
  return algorithms::for_each_index(q, detail::length(first, last),
                                    [=](std::size_t i) { detail::at(out, i) = function(detail::at(first, i)); });
}

template <typename In, typename Other, typename Out, typename F>
pending<> transform(sycl::queue& q, In first, In last, Other other, Out out, F function) {
  return algorithms::for_each_index(q, detail::length(first, last), [=](std::size_t i) {
    detail::at(out, i) = function(detail::at(first, i), detail::at(other, i));
  });
}

template <typename In, typename Out> pending<> copy(sycl::queue& q, In first, In last, Out out) {
  return algorithms::for_each_index(q, detail::length(first, last),
                                    [=](std::size_t i) { detail::at(out, i) = detail::at(first, i); });
}

template <typename Iterator, typename T> pending<> fill(sycl::queue& q, Iterator first, Iterator last, const T& value) {
  return algorithms::for_each_index(q, detail::length(first, last),
                                    [=](std::size_t i) { detail::at(first, i) = value; });
}

template <typename Iterator, typename T> pending<> iota(sycl::queue& q, Iterator first, Iterator last, T start) {
  return algorithms::for_each_index(q, detail::length(first, last), [=](std::size_t i) {
    detail::at(first, i) = static_cast<T>(start + static_cast<T>(i));
  });
}

/// The ranges must not overlap.
template <typename In, typename Out, typename Op = std::minus<>>
pending<> adjacent_difference(sycl::queue& q, In first, In last, Out out, Op op = {}) {
  return algorithms::for_each_index(q, detail::length(first, last), [=](std::size_t i) {
    if (i == 0) {
      detail::at(out, i) = detail::at(first, i);
    } else {
      detail::at(out, i) = op(detail::at(first, i), detail::at(first, i - 1));
    }
  });
}

} // namespace falx::algorithms::no_adl

#include <sycl/detail/restore_macros.inc>

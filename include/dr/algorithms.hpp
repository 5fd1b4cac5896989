#pragma once

// The algorithms of dr::sp and dr::mp. Each takes a range or two iterators, after an optional policy, and blocks.

#include <sycl/detail/hide_macros.inc>

#include <dr/algorithms/elementwise.hpp>
#include <dr/algorithms/reduce.hpp>
#include <dr/algorithms/scan.hpp>
#include <dr/algorithms/sort.hpp>

namespace dr::detail {

/// The base of the execution policies. They are ignored: an algorithm runs on the devices that hold its data.
struct policy {};

} // namespace dr::detail

// clang-format off
#define FALX_DR_ALGORITHMS(X)                                                                                          \
  X(copy) X(copy_if) X(count) X(count_if) X(equal) X(exclusive_scan) X(fill) X(for_each) X(for_each_n)                 \
  X(inclusive_scan) X(iota) X(max) X(max_element) X(min) X(min_element) X(reduce) X(sort) X(stable_sort) X(transform)  \
  X(transform_reduce)
// clang-format on

/// Declares a shared algorithm in dr::sp or dr::mp, so that argument-dependent lookup finds it there too.
#define FALX_DR_USING(name) using ::dr::algorithms::name;

namespace dr::algorithms {

template <std::random_access_iterator A, std::random_access_iterator B> bool equal(A first, A last, B other) {
  return algorithms::equal(rng::subrange(first, last), views::counted(other, last - first));
}

#define FALX_OTHER_FORMS(name)                                                                                         \
  template <std::input_iterator It, typename... Rest> auto name(It first, It last, Rest&&... rest) {                   \
    const rng::subrange<It> all(first, last);                                                                          \
    return algorithms::name(all, std::forward<Rest>(rest)...);                                                         \
  }                                                                                                                    \
  template <typename... Rest> auto name(const detail::policy&, Rest&&... rest) {                                       \
    return algorithms::name(std::forward<Rest>(rest)...);                                                              \
  }
FALX_DR_ALGORITHMS(FALX_OTHER_FORMS)
#undef FALX_OTHER_FORMS

} // namespace dr::algorithms

#include <sycl/detail/restore_macros.inc>

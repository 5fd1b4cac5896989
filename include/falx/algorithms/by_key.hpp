#pragma once

// Segmented reductions and scans, which restart at each run of equal keys.

#include <sycl/detail/hide_macros.inc>

#include <falx/algorithms/detail/scan.hpp>
#include <falx/algorithms/pending.hpp>
#include <falx/algorithms/select.hpp>

#include <cstddef>
#include <functional>

namespace falx::detail {

template <typename T> struct run_sum {
  std::size_t runs; ///< The number of runs that start in the combined elements.
  T sum;            ///< The sum of the last of those runs.
};

template <typename T, typename Op> struct add_run_sums {
  run_sum<T> operator()(const run_sum<T>& left, const run_sum<T>& right) const {
    return {left.runs + right.runs, right.runs != 0 ? right.sum : static_cast<T>(op(left.sum, right.sum))};
  }

  Op op;
};

/// Passes each index's inclusive `run_sum` to `store`.
template <typename Starts, typename Values, typename Op, typename Store>
void scan_runs(device_work& work, std::size_t count, const Starts& starts, Values values, const Op& op,
               const Store& store) {
  using T = iterator_value_t<Values>;
  detail::scan_indices<scan_kind::inclusive, run_sum<T>>(
      work, count, [=](std::size_t i) { return run_sum<T>{starts(i), detail::at(values, i)}; }, add_run_sums<T, Op>{op},
      {}, store);
}

} // namespace falx::detail

namespace falx::algorithms::no_adl {

/// Writes each run's first key and the sum of its values, and gives the number of runs.
template <typename Keys, typename Values, typename KeysOut, typename ValuesOut, typename Equal = std::equal_to<>,
          typename Op = std::plus<>>
pending<std::size_t> reduce_by_key(sycl::queue& q, Keys first, Keys last, Values values, KeysOut keys_out,
                                   ValuesOut values_out, Equal equal = {}, Op op = {}) {
  detail::device_work work(q);
  const std::size_t count = detail::length(first, last);
  const detail::starts_run<Keys, Equal> starts{first, equal};
  std::size_t* const runs = count == 0 ? nullptr : work.allocate<std::size_t>(1);
  detail::scan_runs(work, count, starts, values, op, [=](std::size_t i, const auto& so_far) {
    if (starts(i)) detail::at(keys_out, so_far.runs - 1) = detail::at(first, i);
    if (i + 1 == count || starts(i + 1)) detail::at(values_out, so_far.runs - 1) = so_far.sum;
    if (i + 1 == count) *runs = so_far.runs;
  });
  return {std::move(work), runs, 0};
}

/// The output may be the values, but not the keys.
template <typename Keys, typename Values, typename Out, typename Equal = std::equal_to<>, typename Op = std::plus<>>
pending<> inclusive_scan_by_key(sycl::queue& q, Keys first, Keys last, Values values, Out out, Equal equal = {},
                                Op op = {}) {
  detail::device_work work(q);
  detail::scan_runs(work, detail::length(first, last), detail::starts_run<Keys, Equal>{first, equal}, values, op,
                    [=](std::size_t i, const auto& so_far) { detail::at(out, i) = so_far.sum; });
  return pending<>(std::move(work));
}

/// Each run starts from `init`. The output may be the values, but not the keys.
template <typename Keys, typename Values, typename Out, typename T = detail::iterator_value_t<Values>,
          typename Equal = std::equal_to<>, typename Op = std::plus<>>
pending<> exclusive_scan_by_key(sycl::queue& q, Keys first, Keys last, Values values, Out out, T init = {},
                                Equal equal = {}, Op op = {}) {
  using sum = detail::run_sum<T>;
  detail::device_work work(q);
  const detail::starts_run<Keys, Equal> starts{first, equal};
  detail::scan_indices<detail::scan_kind::exclusive, sum>(
      work, detail::length(first, last),
      [=](std::size_t i) { return sum{starts(i), static_cast<T>(detail::at(values, i))}; },
      detail::add_run_sums<T, Op>{op}, sum{0, init},
      [=](std::size_t i, const sum& before) {
        detail::at(out, i) = starts(i) ? init : static_cast<T>(op(init, before.sum));
      });
  return pending<>(std::move(work));
}

} // namespace falx::algorithms::no_adl

#include <sycl/detail/restore_macros.inc>

#pragma once

// Prefix sums. `op` must be associative and need not commute. The output may be the input.

#include <sycl/detail/hide_macros.inc>

#include <falx/algorithms/detail/scan.hpp>
#include <falx/algorithms/pending.hpp>

#include <cstddef>
#include <functional>

namespace falx::detail {

template <scan_kind Kind, typename T, typename In, typename Out, typename Op>
algorithms::pending<> start_scan(sycl::queue& q, In first, In last, Out out, const Op& op, const maybe<T>& init) {
  device_work work(q);
  detail::scan_indices<Kind>(
      work, detail::length(first, last), [=](std::size_t i) { return static_cast<T>(detail::at(first, i)); }, op, init,
      [=](std::size_t i, const T& sum) { detail::at(out, i) = sum; });
  return algorithms::pending<>(std::move(work));
}

} // namespace falx::detail

namespace falx::algorithms::no_adl {

template <typename In, typename Out, typename Op = std::plus<>>
pending<> inclusive_scan(sycl::queue& q, In first, In last, Out out, Op op = {}) {
  return detail::start_scan<detail::scan_kind::inclusive, detail::iterator_value_t<In>>(q, first, last, out, op, {});
}

template <typename In, typename Out, typename Op, typename T>
pending<> inclusive_scan(sycl::queue& q, In first, In last, Out out, Op op, T init) {
  return detail::start_scan<detail::scan_kind::inclusive, T>(q, first, last, out, op, init);
}

template <typename In, typename Out, typename T, typename Op = std::plus<>>
pending<> exclusive_scan(sycl::queue& q, In first, In last, Out out, T init, Op op = {}) {
  return detail::start_scan<detail::scan_kind::exclusive, T>(q, first, last, out, op, init);
}

} // namespace falx::algorithms::no_adl

#include <sycl/detail/restore_macros.inc>

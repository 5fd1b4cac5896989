#pragma once

#include <falx/algorithms/elementwise.hpp>
#include <falx/algorithms/reduce.hpp>
#include <falx/algorithms/scan.hpp>
#include <oneapi/dpl/detail/callable.hpp>
#include <oneapi/dpl/detail/device_ranges.hpp>

#include <numeric>
#include <optional>

namespace falx::detail {

/// Starts the reduction of a range that `ranges` binds.
template <typename Iterator, typename T = iterator_value_t<Iterator>, typename Op = std::plus<>>
algorithms::pending<T> reduce_range(device_ranges& ranges, Iterator first, Iterator last, T init = {}, Op op = {}) {
  const auto in = detail::read_range(ranges, first, last);
  return algorithms::reduce(ranges.queue(), in.first, in.last, init, falx::detail::callable(op));
}

template <typename Iterator, typename T, typename Op, typename F>
algorithms::pending<T> transform_reduce_range(device_ranges& ranges, Iterator first, Iterator last, T init, Op op,
                                              F function) {
  const auto in = detail::read_range(ranges, first, last);
  return algorithms::transform_reduce(ranges.queue(), in.first, in.last, init, falx::detail::callable(op),
                                      falx::detail::callable(function));
}

template <typename Iterator, typename Other, typename T, typename Op, typename F>
algorithms::pending<T> transform_reduce_range(device_ranges& ranges, Iterator first, Iterator last, Other other, T init,
                                              Op op, F function) {
  const auto in = detail::read_range(ranges, first, last);
  return algorithms::transform_reduce(ranges.queue(), in.first, in.last, ranges.read(other, in.count), init,
                                      falx::detail::callable(op), falx::detail::callable(function));
}

template <typename Iterator, typename Other, typename T>
algorithms::pending<T> transform_reduce_range(device_ranges& ranges, Iterator first, Iterator last, Other other,
                                              T init) {
  return detail::transform_reduce_range(ranges, first, last, other, init, std::plus<>(), std::multiplies<>());
}

} // namespace falx::detail

namespace oneapi::dpl {

template <typename Iterator, typename... InitAndOp>
auto reduce(const falx::detail::queue_policy& policy, Iterator first, Iterator last, InitAndOp... rest) {
  falx::detail::device_ranges ranges(policy);
  return falx::detail::reduce_range(ranges, first, last, rest...).get();
}

template <typename Iterator, typename... Rest>
auto transform_reduce(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Rest... rest) {
  falx::detail::device_ranges ranges(policy);
  return falx::detail::transform_reduce_range(ranges, first, last, rest...).get();
}

// Each of these forwards its remaining arguments to the algorithm of the same name.
#define FALX_RANGE_TO_RANGE(name)                                                                                      \
  template <typename In, typename Out, typename... Rest>                                                               \
  Out name(const falx::detail::queue_policy& policy, In first, In last, Out out, Rest... rest) {                       \
    falx::detail::device_ranges ranges(policy);                                                                        \
    const auto in = falx::detail::read_range(ranges, first, last);                                                     \
    ranges.finish(falx::algorithms::name(ranges.queue(), in.first, in.last, ranges.write(out, in.count),               \
                                         falx::detail::callable(rest)...));                                            \
    return out + (last - first);                                                                                       \
  }
FALX_RANGE_TO_RANGE(inclusive_scan)
FALX_RANGE_TO_RANGE(exclusive_scan)
FALX_RANGE_TO_RANGE(adjacent_difference)
#undef FALX_RANGE_TO_RANGE

template <typename In, typename Out, typename Op, typename F, typename... Init>
Out transform_inclusive_scan(const falx::detail::queue_policy& policy, In first, In last, Out out, Op op, F function,
                             Init... init) {
  const auto transformed = dpl::make_transform_iterator(first, falx::detail::callable(function));
  return dpl::inclusive_scan(policy, transformed, transformed + (last - first), out, op, init...);
}

template <typename In, typename Out, typename T, typename Op, typename F>
Out transform_exclusive_scan(const falx::detail::queue_policy& policy, In first, In last, Out out, T init, Op op,
                             F function) {
  const auto transformed = dpl::make_transform_iterator(first, falx::detail::callable(function));
  return dpl::exclusive_scan(policy, transformed, transformed + (last - first), out, init, op);
}

} // namespace oneapi::dpl

FALX_STANDARD_ALGORITHM(reduce)
FALX_STANDARD_ALGORITHM(transform_reduce)
FALX_STANDARD_ALGORITHM(inclusive_scan)
FALX_STANDARD_ALGORITHM(exclusive_scan)
FALX_STANDARD_ALGORITHM(adjacent_difference)
FALX_STANDARD_ALGORITHM(transform_inclusive_scan)
FALX_STANDARD_ALGORITHM(transform_exclusive_scan)

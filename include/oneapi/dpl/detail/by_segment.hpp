#pragma once

#include <falx/algorithms/by_key.hpp>
#include <oneapi/dpl/detail/callable.hpp>
#include <oneapi/dpl/detail/device_ranges.hpp>

#include <utility>

namespace oneapi::dpl {

template <typename Keys, typename Values, typename KeysOut, typename ValuesOut, typename Equal = std::equal_to<>,
          typename Op = std::plus<>>
std::pair<KeysOut, ValuesOut> reduce_by_segment(const falx::detail::any_policy& policy, Keys first, Keys last,
                                                Values values, KeysOut keys_out, ValuesOut values_out, Equal equal = {},
                                                Op op = {}) {
  falx::detail::device_ranges ranges(policy);
  const auto keys = falx::detail::read_range(ranges, first, last);
  const std::ptrdiff_t segments = ranges.finish_selection(falx::algorithms::reduce_by_key(
      ranges.queue(), keys.first, keys.last, ranges.read(values, keys.count), ranges.write(keys_out, keys.count),
      ranges.write(values_out, keys.count), falx::detail::callable(equal), falx::detail::callable(op)));
  return {keys_out + segments, values_out + segments};
}

template <typename Keys, typename Values, typename Out, typename Equal = std::equal_to<>, typename Op = std::plus<>>
Out inclusive_scan_by_segment(const falx::detail::any_policy& policy, Keys first, Keys last, Values values, Out out,
                              Equal equal = {}, Op op = {}) {
  falx::detail::device_ranges ranges(policy);
  const auto keys = falx::detail::read_range(ranges, first, last);
  ranges.finish(falx::algorithms::inclusive_scan_by_key(ranges.queue(), keys.first, keys.last,
                                                        ranges.read(values, keys.count), ranges.write(out, keys.count),
                                                        falx::detail::callable(equal), falx::detail::callable(op)));
  return out + (last - first);
}

template <typename Keys, typename Values, typename Out, typename T = falx::detail::iterator_value_t<Values>,
          typename Equal = std::equal_to<>, typename Op = std::plus<>>
Out exclusive_scan_by_segment(const falx::detail::any_policy& policy, Keys first, Keys last, Values values, Out out,
                              T init = {}, Equal equal = {}, Op op = {}) {
  falx::detail::device_ranges ranges(policy);
  const auto keys = falx::detail::read_range(ranges, first, last);
  // The sums have the values' type, so that a literal 0 works as the initial value.
  ranges.finish(falx::algorithms::exclusive_scan_by_key(ranges.queue(), keys.first, keys.last,
                                                        ranges.read(values, keys.count), ranges.write(out, keys.count),
                                                        static_cast<falx::detail::iterator_value_t<Values>>(init),
                                                        falx::detail::callable(equal), falx::detail::callable(op)));
  return out + (last - first);
}

} // namespace oneapi::dpl

#pragma once

// oneDPL's asynchronous algorithms. They take events to wait for after their usual arguments, and return immediately.
// The exception is a call whose ranges include a buffer, or host memory that the device cannot access: that call
// blocks.

#include <oneapi/dpl/detail/modifying.hpp>
#include <oneapi/dpl/detail/numeric.hpp>
#include <oneapi/dpl/detail/sorting.hpp>

#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace falx::detail {

template <typename T> inline constexpr bool is_event_v = std::is_convertible_v<const T&, sycl::event>;

template <typename Start, typename Arguments, std::size_t... Index>
auto start_with(const Start& start, const Arguments& arguments, std::index_sequence<Index...>) {
  return start(std::get<Index>(arguments)...);
}

/// Submits a barrier for the trailing event arguments, and calls `start` with the other arguments.
template <typename Start, typename... Arguments>
auto start_after_events(const queue_policy& policy, const Start& start, const Arguments&... arguments) {
  std::vector<sycl::event> events;
  const auto collect = [&](const auto& argument) {
    if constexpr (is_event_v<std::decay_t<decltype(argument)>>) events.push_back(argument);
  };
  (collect(arguments), ...);
  if (!events.empty()) policy.queue().ext_oneapi_submit_barrier(events);
  return detail::start_with(start, std::tie(arguments...), std::make_index_sequence<(!is_event_v<Arguments> + ...)>());
}

} // namespace falx::detail

namespace oneapi::dpl::experimental {

#define FALX_ASYNC(name)                                                                                               \
  template <typename... Arguments>                                                                                     \
  falx::algorithms::pending<> name##_async(falx::detail::queue_policy policy, const Arguments&... arguments) {         \
    std::optional<falx::algorithms::pending<>> running(falx::detail::device_work{policy.queue()});                     \
    policy.left_running = &running;                                                                                    \
    falx::detail::start_after_events(                                                                                  \
        policy, [&](const auto&... usual) { dpl::name(policy, usual...); }, arguments...);                             \
    return std::move(*running);                                                                                        \
  }
FALX_ASYNC(copy)
FALX_ASYNC(exclusive_scan)
FALX_ASYNC(fill)
FALX_ASYNC(for_each)
FALX_ASYNC(inclusive_scan)
FALX_ASYNC(sort)
FALX_ASYNC(transform)
FALX_ASYNC(transform_exclusive_scan)
FALX_ASYNC(transform_inclusive_scan)
#undef FALX_ASYNC

#define FALX_ASYNC_WITH_RESULT(name)                                                                                   \
  template <typename... Arguments>                                                                                     \
  auto name##_async(const falx::detail::queue_policy& policy, const Arguments&... arguments) {                         \
    falx::detail::device_ranges ranges(policy);                                                                        \
    auto running = falx::detail::start_after_events(                                                                   \
        policy, [&](const auto&... usual) { return falx::detail::name##_range(ranges, usual...); }, arguments...);     \
    if (!ranges.is_direct()) running.wait();                                                                           \
    return running;                                                                                                    \
  }
FALX_ASYNC_WITH_RESULT(reduce)
FALX_ASYNC_WITH_RESULT(transform_reduce)
#undef FALX_ASYNC_WITH_RESULT

template <typename... Futures> void wait_for_all(Futures&&... futures) { (futures.wait(), ...); }

} // namespace oneapi::dpl::experimental

#pragma once

// Atomics, with each scope on each kind of memory.

#include "check.hpp"

#include <atomic>

namespace falx::checks {

using sycl::memory_scope;
template <typename T, memory_scope Scope> using relaxed = sycl::atomic_ref<T, sycl::memory_order::relaxed, Scope>;

inline constexpr std::size_t atomic_groups = 32;
inline constexpr std::size_t atomic_items = 64;
inline const sycl::nd_range<1> atomic_shape(atomic_groups* atomic_items, atomic_items);

inline void need_scope(const sycl::queue& q, memory_scope scope) {
  if (!lists<sycl::info::device::atomic_memory_scope_capabilities>(q, scope))
    throw skipped("the device has no atomics of that scope");
}

/// Adds 3: once by addition, and once by comparing and exchanging.
template <typename Atomic> void add_both_ways(const Atomic& counter) {
  counter.fetch_add(1);
  for (auto seen = counter.load(); !counter.compare_exchange_weak(seen, seen + 2);) {
  }
}

/// The work-items of each sub-group, or work-group, or of the whole launch, share a counter.
template <memory_scope Scope> sycl::event count_in_scope(sycl::queue& q, std::uint32_t* counters) {
  return q.parallel_for(atomic_shape, [=](sycl::nd_item<1> at) {
    const std::size_t group = Scope <= memory_scope::work_group ? at.get_group(0) * atomic_items : 0;
    const std::size_t part = Scope == memory_scope::sub_group ? at.get_sub_group().get_group_linear_id() : 0;
    add_both_ways(relaxed<std::uint32_t, Scope>(counters[group + part]));
  });
}

/// At system scope the host adds to the counter too while the kernel runs, if it can reach the memory.
template <memory_scope Scope, memory_kind Kind> void atomics(sycl::queue& q) {
  constexpr bool with_host = Scope == memory_scope::system && Kind != memory_kind::device;
  need_scope(q, Scope);
  if (with_host && Kind == memory_kind::host) FALX_NEEDS(q, usm_atomic_host_allocations);
  if (with_host && Kind == memory_kind::shared) FALX_NEEDS(q, usm_atomic_shared_allocations);
  const array<> counters(q, atomic_groups * atomic_items, Kind, 0);
  const sycl::event counted = count_in_scope<Scope>(q, counters.data());
  std::uint32_t wanted = 3 * atomic_groups * atomic_items;
  // The host's share is bounded, because it could otherwise keep the kernel's exchanges from ever succeeding.
  for (int turn = 0; with_host && turn < 2000; ++turn, ++wanted) {
    if (counted.get_info<sycl::info::event::command_execution_status>() == sycl::info::event_command_status::complete)
      break;
    ++std::atomic_ref(*counters.data());
  }
  std::uint32_t total = 0;
  for (const std::uint32_t count : counters.read()) total += count;
  expect_equal("the total", total, wanted);
}

inline void local_atomics(sycl::queue& q) {
  const array<> out(q, atomic_groups);
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<std::uint32_t> counter(1, h);
    h.parallel_for(atomic_shape, [=, out = out.data()](sycl::nd_item<1> at) {
      if (at.get_group().leader()) counter[0] = 0;
      sycl::group_barrier(at.get_group());
      add_both_ways(relaxed<std::uint32_t, memory_scope::work_group>(counter[0]));
      sycl::group_barrier(at.get_group());
      if (at.get_group().leader()) out[at.get_group(0)] = counter[0];
    });
  });
  expect_each(out.read(), [](std::size_t) { return 3 * atomic_items; }, "the count of group");
}

/// Each work-item adds `step`, which is such that every sum is exact.
template <typename T> void add_atomically(sycl::queue& q, T step) {
  need_scope(q, memory_scope::device);
  const array<T> out(q, 2, memory_kind::device, 0);
  q.parallel_for(sycl::range(1000), [step, out = out.data()](sycl::id<1> i) {
    relaxed<T, memory_scope::device>(out[0]).fetch_add(step);
    relaxed<T, memory_scope::device>(out[1]).fetch_max(step * static_cast<T>(i[0]));
  });
  expect_equal("the sum", out.read()[0], step * 1000);
  expect_equal("the maximum", out.read()[1], step * 999);
}

inline void float_atomics(sycl::queue& q) { add_atomically(q, 0.25F); }

inline void wide_atomics(sycl::queue& q) {
  FALX_NEEDS(q, atomic64);
  add_atomically(q, std::uint64_t{0x1ffffffff});
}

/// Each work-item writes a plain value and then takes a ticket. The holder of the last ticket must see every value.
inline void acquire_and_release(sycl::queue& q) {
  constexpr std::uint32_t count = atomic_groups * atomic_items;
  need_scope(q, memory_scope::device);
  if (!lists<sycl::info::device::atomic_memory_order_capabilities>(q, sycl::memory_order::acq_rel))
    throw skipped("the device has only relaxed atomics");
  const array<> values(q, count);
  const array<> state(q, 2, memory_kind::device, 0);
  q.parallel_for(atomic_shape, [values = values.data(), state = state.data()](sycl::nd_item<1> at) {
    values[at.get_global_id(0)] = 1;
    if (relaxed<std::uint32_t, memory_scope::device>(state[0]).fetch_add(1, sycl::memory_order::acq_rel) != count - 1)
      return;
    for (std::uint32_t i = 0; i < count; ++i) state[1] += values[i] == 1;
  });
  expect_equal("the number of values seen", state.read()[1], count);
}

} // namespace falx::checks

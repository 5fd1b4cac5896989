#pragma once

// USM, buffers and copies, and the order of commands.

#include "check.hpp"

#include <span>

namespace falx::checks {

/// A step whose result depends on the order of the steps.
inline std::uint32_t stepped(std::uint32_t value, std::uint32_t step) { return value * 31 + step; }

inline sycl::event step_each(sycl::queue& q, std::uint32_t* values, std::size_t count, std::uint32_t step,
                             const std::vector<sycl::event>& after = {}) {
  return q.parallel_for(sycl::range(count), after, [=](sycl::id<1> i) { values[i] = stepped(values[i], step); });
}

/// Returns what 0 becomes after steps 1 to `last`.
inline std::uint32_t after_steps(std::uint32_t last) { return last == 0 ? 0 : stepped(after_steps(last - 1), last); }

inline constexpr std::size_t some = 10007;

inline void device_memory(sycl::queue& q) {
  const array<> data(q, vector_of(some, scrambled));
  step_each(q, data.data(), some, 1);
  expect_each(data.read(), [](std::size_t i) { return stepped(scrambled(i), 1); });
}

/// The host and the device take turns.
template <memory_kind Kind> void memory_in_common(sycl::queue& q) {
  const array<> data(q, some, Kind, 0);
  const std::span values(data.data(), some);
  for (const std::uint32_t step : {1, 3}) {
    for (std::uint32_t& value : values) value = stepped(value, step);
    step_each(q, data.data(), some, step + 1).wait_and_throw();
  }
  expect_each(values, [](std::size_t) { return after_steps(4); });
}

inline void pointers_in_memory(sycl::queue& q) {
  const array<> target(q, 1);
  const array<std::uint32_t*> table(q, std::vector{target.data()});
  q.single_task([table = table.data()] { **table = 42; });
  expect_equal("the value", target.read()[0], 42);
}

inline void copies_and_fills(sycl::queue& q) {
  const array<std::uint8_t> bytes(q, 4 * some, memory_kind::device, 9);
  const sycl::event filled = q.fill(bytes.data() + 1, std::array<std::uint8_t, 3>{1, 2, 3}, some);
  q.memcpy(bytes.data() + 3 * some + 1, bytes.data() + 1, 300, filled);
  expect_each(bytes.read(), [](std::size_t i) { return i == 0 || i > 3 * some + 300 ? 9 : (i - 1) % 3 + 1; }, "byte");
}

/// Writes two words that are 4 GiB apart, which 32-bit addressing would take for one.
inline void large_allocation(sycl::queue& q) {
  constexpr std::size_t apart = std::size_t{1} << 30;
  const sycl::device device = q.get_device();
  if (device.get_info<sycl::info::device::max_mem_alloc_size>() < 6 * apart)
    throw skipped("the device allocates less than 6 GiB at once");
  if (device.has(sycl::aspect::ext_intel_free_memory) &&
      device.get_info<sycl::ext::intel::info::device::free_memory>() < 6 * apart)
    throw skipped("the device has less than 6 GiB free");
  auto* const words = sycl::malloc_device<std::uint32_t>(apart + 1, q);
  if (words == nullptr) throw std::runtime_error("cannot allocate 4 GiB and 4 bytes");
  q.parallel_for(sycl::range(2), [=](sycl::id<1> i) { words[i * apart] = scrambled(i); }).wait_and_throw();
  std::vector<std::uint32_t> got(2);
  for (const std::size_t i : {0, 1}) q.copy(words + i * apart, &got[i], 1).wait_and_throw();
  sycl::free(words, q);
  expect_each(got, scrambled);
}

inline void buffers(sycl::queue& q) {
  std::vector<std::uint32_t> values(some);
  {
    sycl::buffer buffer(values);
    const auto step_from = [&](std::size_t first, std::uint32_t step) {
      q.submit([&](sycl::handler& h) {
        const sycl::accessor view(buffer, h, sycl::range(some - first), sycl::id(first));
        h.parallel_for(view.get_range(), [=](sycl::id<1> i) { view[i] = stepped(view[i], step); });
      });
    };
    step_from(0, 1);
    for (std::uint32_t& value : sycl::host_accessor(buffer)) value = stepped(value, 2);
    step_from(1000, 3);
    q.wait_and_throw();
  }
  expect_each(values, [](std::size_t i) { return after_steps(i < 1000 ? 2 : 3); });
}

inline void in_order_queue(sycl::queue& q) {
  sycl::queue ordered(q.get_context(), q.get_device(), sycl::property::queue::in_order());
  const array<> data(ordered, some, memory_kind::device, 0);
  for (std::uint32_t step = 1; step <= 200; ++step) step_each(ordered, data.data(), some, step);
  expect_each(data.read(), [](std::size_t) { return after_steps(200); });
}

inline void events_between_queues(sycl::queue& q) {
  sycl::queue other(q.get_context(), q.get_device());
  const array<> data(q, some, memory_kind::device, 0);
  sycl::event last;
  for (std::uint32_t step = 1; step <= 50; ++step)
    last = step_each(step % 2 == 0 ? q : other, data.data(), some, step, {last});
  expect_each(data.read(), [](std::size_t) { return after_steps(50); });
}

inline void host_tasks(sycl::queue& q) {
  const array<> data(q, 1, memory_kind::device, 0);
  std::uint32_t on_host = 0;
  const sycl::event fetched = q.copy(data.data(), &on_host, 1, step_each(q, data.data(), 1, 1));
  const sycl::event changed = q.submit([&](sycl::handler& h) {
    h.depends_on(fetched);
    h.host_task([&] { on_host = stepped(on_host, 2); });
  });
  step_each(q, data.data(), 1, 3, {q.copy(&on_host, data.data(), 1, changed)});
  expect_equal("the value", data.read()[0], after_steps(3));
}

inline void profiling(sycl::queue& q) {
  namespace info = sycl::info::event_profiling;
  FALX_NEEDS(q, queue_profiling);
  sycl::queue timed(q.get_context(), q.get_device(), sycl::property::queue::enable_profiling());
  const array<> data(timed, 100 * some, memory_kind::device, 0);
  const sycl::event ran = step_each(timed, data.data(), 100 * some, 1);
  expect_equal("the value", data.read().back(), 1);
  const std::uint64_t submitted = ran.get_profiling_info<info::command_submit>();
  const std::uint64_t start = ran.get_profiling_info<info::command_start>();
  const std::uint64_t end = ran.get_profiling_info<info::command_end>();
  if (submitted > start || start >= end)
    throw std::runtime_error(
        text_of("the kernel was submitted at ", submitted, ", started at ", start, " and ended at ", end));
}

inline void graphs(sycl::queue& q) {
  const array<> data(q, some, memory_kind::device, 0);
  syclex::command_graph graph(q);
  graph.begin_recording(q);
  step_each(q, data.data(), some, 2, {step_each(q, data.data(), some, 1)});
  graph.end_recording();
  const auto both = graph.finalize();
  q.ext_oneapi_graph(both, q.ext_oneapi_graph(both));
  expect_each(data.read(), [](std::size_t) { return stepped(stepped(after_steps(2), 1), 2); });
}

inline void peer_copies(sycl::queue& q) {
  std::vector<sycl::device> peers = q.get_device().get_platform().get_devices();
  std::erase(peers, q.get_device());
  if (peers.empty()) throw skipped("the platform has no other device");
  sycl::queue peer(q.get_context(), peers.front());
  const array<> sent(q, vector_of(some, scrambled));
  const array<> there(peer, some);
  const array<> back(q, some);
  q.copy(sent.data(), there.data(), some).wait_and_throw();
  expect_each(there.read(), scrambled, "the peer's value");
  q.copy(there.data(), back.data(), some);
  expect_each(back.read(), scrambled);
}

inline void sub_devices(sycl::queue& q) {
  constexpr auto numa = sycl::info::partition_affinity_domain::numa;
  if (!lists<sycl::info::device::partition_affinity_domains>(q, numa))
    throw skipped("the device has no tiles or NUMA domains");
  for (const sycl::device& part :
       q.get_device().create_sub_devices<sycl::info::partition_property::partition_by_affinity_domain>(numa)) {
    sycl::queue own(part);
    device_memory(own);
  }
}

} // namespace falx::checks

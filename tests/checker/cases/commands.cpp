// Races between commands, and between a command and the host.

#include "case.hpp"

#include <sycl/ext/oneapi/experimental/graph.hpp>

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <future>
#include <thread>

namespace syclex = sycl::ext::oneapi::experimental;
using events = std::vector<sycl::event>;

static sycl::event increment(sycl::queue& q, int* data, const events& after = {}) {
  return q.parallel_for(16, after, [=](sycl::id<1> i) { data[i] += 1; });
}

static sycl::event copy(sycl::queue& q, const int* from, int* to, const events& after = {}) {
  return q.parallel_for(16, after, [=](sycl::id<1> i) { to[i] = from[i]; });
}

static events unless(bool faulty, const sycl::event& needed) { return faulty ? events{} : events{needed}; }

CASE(missing_event, "command-race", "data race between commands") {
  int* data = zeros(q, 16);
  copy(q, data, zeros(q, 16), unless(faulty, increment(q, data))).wait();
}

CASE(out_of_order_queue, "command-race", "in-order queue") {
  sycl::queue own = faulty ? q : sycl::queue(sycl::property::queue::in_order());
  int* data = zeros(q, 16);
  own.memset(data, 0, 64);
  copy(own, data, zeros(q, 16)).wait();
}

CASE(one_of_many_readers, "command-race", "Previous read") {
  int* data = zeros(q, 16);
  events readers;
  for (int i = 0; i < 40; ++i) readers.push_back(copy(q, data, zeros(q, 16)));
  if (faulty) readers.erase(readers.begin() + 7);
  q.fill(data, 1, 16, readers).wait();
}

CASE(queue_barrier, "command-race", "a fill command") {
  int* data = zeros(q, 16);
  copy(q, data, zeros(q, 16));
  if (!faulty) q.ext_oneapi_submit_barrier();
  q.fill(data, 1, 16).wait();
}

CASE(accessor_orders_usm, "command-race", "between commands") {
  int* data = zeros(q, 1);
  sycl::buffer<int> token(1);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor reads(token, h, sycl::read_only);
    h.single_task([=] { *data = 1; });
  });
  q.submit([&](sycl::handler& h) {
    const sycl::accessor reads(token, h, sycl::read_only);
    if (!faulty) sycl::accessor(token, h, sycl::write_only);
    h.single_task([=] { *data = 2; });
  });
  q.wait();
}

CASE(missing_wait, "command-race", "by the host's main thread") {
  int* data = zeros(q, 16);
  sycl::event done = increment(q, data);
  if (!faulty) done.wait();
  sink = data[3];
}

CASE(wait_for_another_queue, "command-race", "between a command and the host") {
  sycl::queue other;
  int* data = zeros(q, 16);
  increment(q, data);
  (faulty ? other : q).wait();
  std::memset(data, 0, 64);
}

CASE(copy_not_awaited, "command-race", "a copy command") {
  std::vector<int> result(1000);
  q.memcpy(result.data(), zeros(q, 1000), 4000);
  if (!faulty) q.wait();
  sink = result[999];
  q.wait();
}

CASE(source_destroyed_early, "command-race", "before freeing") {
  auto source = std::make_unique<int[]>(1000);
  q.memcpy(zeros(q, 1000), source.get(), 4000);
  if (!faulty) q.wait();
  source.reset();
}

CASE(free_without_wait, "command-race", "before freeing") {
  int* data = zeros(q, 16);
  const sycl::event done = increment(q, data);
  while (!faulty &&
         done.get_info<sycl::info::event::command_execution_status>() != sycl::info::event_command_status::complete) {
  }
  sycl::free(data, q);
}

CASE(buffer_still_alive, "command-race", "in a buffer of 64 bytes") {
  std::vector<int> data(16);
  std::optional<sycl::buffer<int>> buffer(std::in_place, data.data(), 16);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor out(*buffer, h);
    h.parallel_for(16, [=](sycl::id<1> i) { out[i] = 5; });
  });
  if (!faulty) buffer.reset();
  require(data[15] == 5);
}

CASE(host_write_before_held_kernel, "command-race", "Previous write by the host's main thread") {
  int* data = zeros(q, 2);
  sycl::buffer<int> gate(1);
  std::optional<sycl::host_accessor<int>> closed(gate);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor opened(gate, h);
    h.single_task([=] { data[1] = data[0]; });
  });
  // The end of the host accessor orders the main thread's write only if that thread ends it.
  std::atomic<bool> is_written = false;
  std::jthread opener([&] {
    while (!is_written.load(faulty ? std::memory_order_relaxed : std::memory_order_acquire)) std::this_thread::yield();
    closed.reset();
    q.wait();
  });
  data[0] = 1;
  is_written = true;
}

CASE(host_task_without_event, "command-race", "a host task") {
  int* data = zeros(q, 16);
  const sycl::event done = increment(q, data);
  q.submit([&](sycl::handler& h) {
    h.depends_on(unless(faulty, done));
    h.host_task([=] { sink = data[0]; });
  });
  q.wait();
}

CASE(host_task_not_awaited, "command-race", "ordinary host memory") {
  int result = 0;
  sycl::event done = q.submit([&](sycl::handler& h) { h.host_task([&] { result = 1; }); });
  if (!faulty) done.wait();
  sink = result;
  done.wait();
}

SILENT_CASE(host_task_signals_the_host) {
  int* data = zeros(q, 16);
  std::promise<void> signal;
  q.submit([&, done = increment(q, data)](sycl::handler& h) {
    h.depends_on(done);
    h.host_task([&] { signal.set_value(); });
  });
  signal.get_future().wait();
  require(data[0] == 1);
  q.wait();
}

SILENT_CASE(host_tasks_reuse_memory) {
  for (int i = 0; i < 50; ++i)
    q.submit([&](sycl::handler& h) {
      h.host_task([i] {
        thread_local int count;
        std::vector<int> scratch(100 + i % 2, ++count);
        require(std::to_string(scratch[i]).size() < 3);
      });
    });
  q.wait();
}

CASE(graph_without_edge, "command-race", "between commands") {
  sycl::queue ordered(sycl::property::queue::in_order{});
  int* data = zeros(q, 2);
  syclex::command_graph graph(ordered);
  auto first = graph.add([&](sycl::handler& h) { h.single_task([=] { data[0] += 1; }); });
  auto second = graph.add([&](sycl::handler& h) { h.single_task([=] { data[1] = data[0]; }); });
  if (!faulty) graph.make_edge(first, second);
  const auto executable = graph.finalize();
  for (int i = 0; i < 2; ++i) ordered.ext_oneapi_graph(executable);
  ordered.wait();
  require(data[0] == 2);
}

CASE(two_threads, "command-race", "between commands") {
  int* data = zeros(q, 16);
  std::mutex turn;
  const auto work = [&] {
    std::unique_lock lock(turn, std::defer_lock);
    if (!faulty) lock.lock();
    sycl::queue own;
    increment(own, data).wait();
  };
  std::jthread first(work), second(work);
}

SILENT_CASE(threads_hand_over) {
  int* data = zeros(q, 16);
  std::thread([&] { increment(q, data).wait(); }).join();
  std::async(std::launch::async, [&] { increment(q, data).wait(); }).get();
  std::atomic<bool> flag = false;
  std::mutex mutex;
  std::condition_variable changed;
  bool is_back = false;
  std::jthread other([&] {
    std::unique_lock lock(mutex);
    increment(q, data).wait();
    flag.store(true, std::memory_order_release);
    changed.wait(lock, [&] { return is_back; });
    require(data[0] == 4);
  });
  while (!flag.load(std::memory_order_acquire)) std::this_thread::yield();
  increment(q, data).wait();
  const std::lock_guard lock(mutex);
  is_back = true;
  changed.notify_one();
}

CASE(kernel_waits_for_the_host, "command-race", "between a command and the host") {
  int* cells = zeros(q, 3);
  q.single_task([=] {
    while (atomic<order::relaxed, scope::system>(cells[0]).load(order::acquire) == 0) {
    }
    cells[2] = cells[1];
  });
  cells[1] = 7;
  atomic<order::relaxed, scope::system>(cells[0]).store(1, faulty ? order::relaxed : order::release);
  q.wait();
  require(cells[2] == 7);
}

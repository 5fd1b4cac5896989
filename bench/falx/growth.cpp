// How the runtime's costs grow with the number of commands.

#include "../harness/sycl_session.hpp"
#include "resident.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <future>

static void count_up(sycl::queue& q, int* counter, int launches) {
  for (int i = 0; i < launches; ++i) q.single_task([=] { ++*counter; });
}

/// The memory that a million launches add to that of the first hundred thousand, with no wait between them.
static void million_launches(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  int* counter = s.upload(std::vector{0});
  count_up(s.queue, counter, 100'000);
  const double before = resident_bytes();
  count_up(s.queue, counter, 1'000'000);
  const double after = resident_bytes();
  s.report(__func__, after - before, s.download(counter, 1)[0] == 1'100'000, "B");
}

/// How many times longer `work` takes for ten times the count.
static double tenfold(bench::sycl_session& s, int few, const std::function<void(int)>& work) {
  // Time the two counts alternately, because the state of the heap and of the machine can double either time.
  std::array<double, 9> ratios{};
  for (double& ratio : ratios) {
    const double base = s.time([&] { work(few); });
    ratio = s.time([&] { work(10 * few); }) / base;
  }
  std::sort(ratios.begin(), ratios.end());
  return ratios[ratios.size() / 2];
}

/// Blocks the queue with a host task while `submit` adds commands, and then lets them all run.
static void run_held(sycl::queue& q, const std::function<void()>& submit) {
  std::promise<void> gate;
  q.submit([&](sycl::handler& h) { h.host_task([opened = gate.get_future().share()] { opened.wait(); }); });
  submit();
  gate.set_value();
  q.wait_and_throw();
}

static void tenfold_queue(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  int* counter = s.upload(std::vector{0});
  int expected = 0;
  const double ratio = tenfold(s, 10'000, [&](int launches) {
    run_held(s.queue, [&] { count_up(s.queue, counter, launches); });
    expected += launches;
  });
  s.report(__func__, ratio, s.download(counter, 1)[0] == expected, "x");
}

static void tenfold_barriers(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  sycl::queue q(s.queue.get_device());
  int* counter = s.upload(std::vector{0});
  int expected = 0;
  const double ratio = tenfold(s, 1000, [&](int barriers) {
    run_held(q, [&] {
      for (int i = 0; i < barriers; ++i) q.ext_oneapi_submit_barrier(), count_up(q, counter, 1);
    });
    expected += barriers;
  });
  s.report(__func__, ratio, s.download(counter, 1)[0] == expected, "x");
}

static void tenfold_host_tasks(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  sycl::queue q(s.queue.get_device());
  std::atomic<int> pending = 0;
  const double ratio = tenfold(s, 5000, [&](int tasks) {
    pending += tasks;
    for (int i = 0; i < tasks; ++i) q.submit([&](sycl::handler& h) { h.host_task([&] { --pending; }); });
    q.wait_and_throw();
  });
  s.report(__func__, ratio, pending == 0, "x");
}

/// Writes the sub-buffers in reverse order, and reads the whole buffer after each write.
static void tenfold_sub_buffers(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  bool correct = true;
  const double ratio = tenfold(s, 500, [&](int parts) {
    sycl::buffer<int> whole(parts);
    for (int i = parts - 1; i >= 0; --i) {
      sycl::buffer<int> part(whole, i, 1);
      s.queue.submit([&](sycl::handler& h) { h.fill(part.get_access(h), i); });
      s.queue.submit([&](sycl::handler& h) { whole.get_access(h, sycl::read_only); });
    }
    correct &= whole.get_host_access()[parts - 1] == parts - 1;
  });
  s.report(__func__, ratio, correct, "x");
}

/// How many times longer an allocation, a launch, a wait and a free take once thousands of queues have been used.
static void after_many_queues(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  int* counter = s.upload(std::vector{0});
  int expected = 0;
  const auto round = [&] {
    void* memory = sycl::malloc_device(64, s.queue);
    count_up(s.queue, counter, 1);
    ++expected;
    s.wait();
    sycl::free(memory, s.queue);
  };
  const double before = s.time(round);
  std::vector<sycl::queue> queues;
  for (; queues.size() < 5000; ++expected) {
    count_up(queues.emplace_back(s.queue.get_device()), counter, 1);
    queues.back().wait();
  }
  const double after = s.time(round);
  s.report(__func__, after / before, s.download(counter, 1)[0] == expected, "x");
}

int main(int argc, char** argv) {
  bench::sycl_session s(argc, argv);
  million_launches(s);
  tenfold_queue(s);
  tenfold_barriers(s);
  tenfold_host_tasks(s);
  tenfold_sub_buffers(s);
  after_many_queues(s);
}

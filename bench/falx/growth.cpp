// How the runtime's costs grow with the number of commands.

#include "../harness/sycl_session.hpp"
#include "resident.hpp"

#include <algorithm>
#include <array>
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

/// How many times longer ten times as many commands take, when all are queued behind a host task.
static void tenfold_queue(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  int* counter = s.upload(std::vector{0});
  int expected = 0;
  const auto time_queued = [&](int launches) {
    return s.time([&] {
      std::promise<void> gate;
      s.queue.submit([&](sycl::handler& h) { h.host_task([opened = gate.get_future().share()] { opened.wait(); }); });
      count_up(s.queue, counter, launches);
      expected += launches;
      gate.set_value();
      s.wait();
    });
  };
  // In turn, since the state of the heap and of the machine moves both by a factor of two.
  std::array<double, 9> ratios{};
  for (double& ratio : ratios) {
    const double few = time_queued(10'000);
    ratio = time_queued(100'000) / few;
  }
  std::sort(ratios.begin(), ratios.end());
  s.report(__func__, ratios[ratios.size() / 2], s.download(counter, 1)[0] == expected, "x");
}

int main(int argc, char** argv) {
  bench::sycl_session s(argc, argv);
  million_launches(s);
  tenfold_queue(s);
}

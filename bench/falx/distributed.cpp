// Measures dr::sp's time on one device, as a multiple of the one-device algorithm's, and a sort's extra memory.

#include "../algorithms/problems.hpp"
#include "../harness/sycl_session.hpp"
#include "resident.hpp"

#include <dr/sp.hpp>
#include <falx/algorithms.hpp>

namespace algorithms = falx::algorithms;
using bench::key;

namespace {

struct keys {
  explicit keys(bench::sycl_session& s) : queue(s.queue), all(s.size(1 << 24, 1 << 28)) { scramble(); }

  void scramble() {
    algorithms::for_each_index(queue, all.size(), [to = first](std::size_t i) { to[i] = i * 2654435761U; });
  }
  bool is_sorted() {
    const auto descends = [from = first](std::size_t i) { return from[i] > from[i + 1]; };
    const algorithms::counting_iterator<std::size_t> index(0);
    return algorithms::count_if(queue, index, index + all.size() - 1, descends).get() == 0;
  }

  sycl::queue queue;
  dr::sp::distributed_vector<key> all;
  key* first = dr::ranges::local(all.segments()[0].begin());
  key* last = first + all.size();
};

/// Returns the ratio of the two times. The two run alternately and each keeps its best of three, because the difference
/// between them is smaller than the drift in a machine's speed.
double cost(bench::session& s, const std::function<void()>& distributed, const std::function<void()>& plain) {
  double times[] = {HUGE_VAL, HUGE_VAL};
  for (int turn = 0; turn < 6; ++turn)
    times[turn % 2] = std::min(times[turn % 2], s.time(turn % 2 == 0 ? distributed : plain));
  return times[0] / times[1];
}

/// Measures a sort's extra memory, as a multiple of the data's size. It must run first, while the memory pool is empty.
void sort_memory(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  const auto free_bytes = [&] {
    if (!s.is_gpu()) return -resident_bytes();
    return static_cast<double>(s.queue.get_device().get_info<sycl::ext::intel::info::device::free_memory>());
  };
  keys data(s);
  const double before = free_bytes();
  auto sorting = algorithms::sort(s.queue, data.first, data.last);
  sorting.wait();
  const double taken = before - free_bytes();
  s.report(__func__, taken / static_cast<double>(data.all.size() * sizeof(key)), data.is_sorted(), "x");
}

void distributed_reduce(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  keys data(s);
  key sums[] = {0, 1};
  const double ratio = cost(
      s, [&] { sums[0] = dr::sp::reduce(data.all); },
      [&] { sums[1] = algorithms::reduce(s.queue, data.first, data.last).get(); });
  s.report(__func__, ratio, sums[0] == sums[1], "x");
}

void distributed_scan(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  keys data(s), sums(s);
  const double ratio = cost(
      s, [&] { dr::sp::inclusive_scan(data.all, sums.all); },
      [&] { algorithms::inclusive_scan(s.queue, data.first, data.last, sums.first); });
  sums.scramble();
  dr::sp::inclusive_scan(data.all, sums.all);
  s.report(__func__, ratio, sums.all[sums.all.size() - 1] == dr::sp::reduce(data.all), "x");
}

void distributed_sort(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  keys data(s);
  const auto distributed = [&] { data.scramble(), dr::sp::sort(data.all); };
  const double ratio = cost(s, distributed, [&] { data.scramble(), algorithms::sort(s.queue, data.first, data.last); });
  distributed();
  s.report(__func__, ratio, data.is_sorted(), "x");
}

} // namespace

int main(int argc, char** argv) {
  bench::sycl_session s(argc, argv);
  dr::sp::init(std::vector{s.queue.get_device()});
  sort_memory(s);
  distributed_reduce(s);
  distributed_scan(s);
  distributed_sort(s);
}

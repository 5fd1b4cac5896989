// How many times as fast 8 threads launch kernels as one thread does, with a queue each.
//
// It runs on the stand-in CUDA driver, whose launches take no lock and run no kernel, so what limits it is Falx. It
// prints a line that starts "NAME SPEED-UP" for each case, or "NAME wrong" if the driver did not get every launch.

#include "../../tests/cuda/stand_in/stand_in.hpp"

#include <sycl/sycl.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <latch>
#include <optional>
#include <thread>

namespace {

constexpr int many_threads = 8;
constexpr int launches = 10'000;

/// A workload submits `launches` kernels, one after another.
using workload = void (*)(sycl::queue& q, int* counter);

void plain(sycl::queue& q, int* counter) {
  for (int i = 0; i < launches; ++i) q.parallel_for(sycl::range(1), [=](sycl::id<1>) { ++*counter; });
}

void chained_by_events(sycl::queue& q, int* counter) {
  sycl::event last;
  for (int i = 0; i < launches; ++i) last = q.single_task(last, [=] { ++*counter; });
}

void chained_by_a_buffer(sycl::queue& q, int* /*counter*/) {
  sycl::buffer<int> counter(1);
  for (int i = 0; i < launches; ++i)
    q.submit([&](sycl::handler& h) { h.single_task([view = sycl::accessor(counter, h)] { ++view[0]; }); });
}

struct setting {
  const char* name;
  bool in_order;
  bool gpu_each;
  workload launch_all;
};

/// Returns how many launches a second reach the driver while that many threads keep launching, as the median of
/// several intervals. Returns nothing if the driver's count differs from the threads' own.
std::optional<double> launch_rate(const setting& how, const std::vector<sycl::device>& gpus, int thread_count) {
  using clock = std::chrono::steady_clock;
  const std::uint64_t before = stand_in_cuda::launch_count();
  std::atomic<std::uint64_t> submitted = 0;
  std::latch warmed_up(thread_count);
  std::vector<std::jthread> threads;
  for (int index = 0; index < thread_count; ++index) {
    const sycl::property_list order = how.in_order ? sycl::property::queue::in_order{} : sycl::property_list{};
    threads.emplace_back([&, q = sycl::queue(gpus.at(how.gpu_each ? index : 0), order)](std::stop_token stop) mutable {
      int* counter = sycl::malloc_device<int>(1, q);
      // The first batch compiles the kernel and opens the streams.
      for (bool first = true; !stop.stop_requested(); first = false) {
        how.launch_all(q, counter);
        q.wait_and_throw();
        submitted += launches;
        if (first) warmed_up.count_down();
      }
      sycl::free(counter, q);
    });
  }
  warmed_up.wait();
  std::array<double, 7> rates{};
  for (double& rate : rates) {
    const auto start = clock::now();
    const std::uint64_t earlier = stand_in_cuda::launch_count();
    std::this_thread::sleep_for(std::chrono::milliseconds(60));
    const auto count = static_cast<double>(stand_in_cuda::launch_count() - earlier);
    rate = count / std::chrono::duration<double>(clock::now() - start).count();
  }
  threads.clear();
  if (stand_in_cuda::launch_count() - before != submitted) return {};
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

} // namespace

int main() {
  setenv("STAND_IN_CUDA_GPUS", std::to_string(many_threads).c_str(), 1);
  const std::vector<sycl::device> gpus = sycl::platform(sycl::gpu_selector_v).get_devices();
  for (const setting& how : {setting{"in_order_1_gpu", true, false, plain},
                             {"in_order_8_gpus", true, true, plain},
                             {"out_of_order_1_gpu", false, false, plain},
                             {"out_of_order_8_gpus", false, true, plain},
                             {"event_chains_1_gpu", false, false, chained_by_events},
                             {"buffer_chains_1_gpu", false, false, chained_by_a_buffer}}) {
    const auto one = launch_rate(how, gpus, 1);
    const auto many = launch_rate(how, gpus, many_threads);
    if (one && many)
      std::printf("%s %.2f (%.0f ns a launch in one thread)\n", how.name, *many / *one, 1e9 / *one);
    else
      std::printf("%s wrong\n", how.name);
  }
}

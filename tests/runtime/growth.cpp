// The runtime's memory grows in proportion to the work that is pending. bench/falx/growth.cpp does the same for time.

#include "scenario.hpp"
#include "support/heap.hpp"

#include <numeric>

namespace {

constexpr int many = 2000;

long heap_bytes() {
  const auto heap = falx::test::heap_figures();
  return static_cast<long>(heap.uordblks + heap.hblkhd);
}

/// Calls `step` with 0 to `many`, and says whether that kept less than 4 KiB for each. A list of all the earlier
/// commands in each would take twice that.
void report_growth(const std::function<void(int)>& step) {
  const long before = heap_bytes();
  for (int i = 0; i < many; ++i) step(i);
  const long each = (heap_bytes() - before) / many;
  std::cerr << (each < 4096 ? "linear" : std::to_string(each) + " bytes each") << ", ";
}

sycl::event print(sycl::queue& q, int number, const sycl::event& after = {}) {
  return q.submit([&](sycl::handler& h) {
    const sycl::stream out(1 << 16, 64, h);
    h.depends_on(after);
    h.single_task([=] { out << number << ' '; });
  });
}

TEST(growth, held_barriers_each_keep_little_and_still_order_the_queue) {
  EXPECT_CLEAN_EXIT("^linear, 0 2000 1", {
    sycl::queue q = queue_on(backend::host, {});
    int* number = shared_zero(q);
    gate held(q);
    report_growth([&](int) { q.ext_oneapi_submit_barrier(), increment(q, number); });
    std::cerr << *number + q.khr_empty() << ' ';
    held.open();
    q.ext_oneapi_submit_barrier().wait();
    std::cerr << *number << ' ' << q.khr_empty();
  });
}

struct tiled {
  void write(int tile) {
    sycl::buffer<int> part(whole, tile, 1);
    increment(q, part);
  }
  void read_all() {
    q.submit([&](sycl::handler& h) { whole.get_access(h, sycl::read_only); });
  }
  void read(int tile) {
    sycl::buffer<int> part(whole, tile, 1);
    q.submit([&](sycl::handler& h) { part.get_access(h, sycl::read_only); });
  }
  int sum() {
    const sycl::host_accessor view(whole, sycl::read_only);
    return std::accumulate(view.begin(), view.end(), 0);
  }

  sycl::queue q = queue_on(backend::host, {});
  std::vector<int> zeros = std::vector<int>(many);
  sycl::buffer<int> whole{zeros.begin(), zeros.end()};
};

TEST(growth, held_commands_on_a_buffer_and_on_its_many_parts_each_keep_little) {
  EXPECT_CLEAN_EXIT("^(linear, ){6}6000", {
    tiled data;
    {
      const sycl::host_accessor held(data.whole);
      report_growth([&](int) { data.read_all(); });
      report_growth([&](int i) { data.read(i); });
      report_growth([&](int i) { data.write(many - 1 - i); });
      report_growth([&](int) { data.read_all(); });
      report_growth([&](int i) { data.write(i); });
      report_growth([&](int i) { data.write(i), data.read_all(); });
    }
    std::cerr << data.sum();
  });
}

TEST(growth, held_kernels_with_streams_have_no_logs_yet_and_print_in_order) {
  EXPECT_CLEAN_EXIT("^linear, right", {
    sycl::queue q = queue_on(backend::host);
    testing::internal::CaptureStdout();
    std::string expected;
    gate held(q);
    report_growth([&](int i) { print(q, i), expected += std::to_string(i) + ' '; });
    held.open();
    q.wait();
    std::cerr << (testing::internal::GetCapturedStdout() == expected ? "right" : "wrong");
  });
}

TEST(growth, more_streams_than_a_gpu_has_room_for_take_turns) {
  EXPECT_CLEAN_EXIT("^done", {
    setenv("STAND_IN_CUDA_MIB", "40", 1);
    sycl::queue q = queue_on(backend::cuda, {});
    gate held(q);
    for (int i = 0; i < 50; ++i) print(q, i, held.event);
    for (int i = 0; i < 50; ++i) print(q, i).wait();
    held.open();
    q.wait_and_throw();
    std::cerr << "done";
  });
}

TEST(growth, threads_that_share_a_queue_get_all_their_streams_printed) {
  EXPECT_CLEAN_EXIT("^1200 1200 $", {
    for (const auto& order : {sycl::property_list{}, sycl::property_list{sycl::property::queue::in_order{}}}) {
      sycl::queue q = queue_on(backend::host, order);
      testing::internal::CaptureStdout();
      std::vector<std::jthread> threads(12);
      for (std::jthread& each : threads)
        each = std::jthread([&] {
          for (int i = 0; i < 50; ++i) print(q, 7);
        });
      threads.clear();
      q.wait();
      std::cerr << testing::internal::GetCapturedStdout().size() << ' ';
    }
  });
}

TEST(growth, a_chain_of_commands_that_take_several_steps_keeps_no_history) {
  EXPECT_CLEAN_EXIT("^flat", {
    sycl::queue q = queue_on(backend::host, {});
    sycl::buffer<int> source(1);
    sycl::event last;
    const auto chain = [&] {
      for (int i = 0; i < many; ++i) {
        last = q.submit([&](sycl::handler& h) {
          h.depends_on(last), h.copy(source.get_access(h, sycl::read_only), std::make_shared<int>());
        });
        q.wait();
      }
      return heap_bytes();
    };
    const long first = chain();
    std::cerr << (chain() < first + 65536 ? "flat" : "growing");
  });
}

TEST(growth, the_cpus_threads_find_work_in_queues_that_have_been_idle) {
  EXPECT_CLEAN_EXIT("^6000", {
    std::vector<sycl::queue> queues(40, queue_on(backend::host));
    for (sycl::queue& q : queues) q = queue_on(backend::host);
    int* numbers = sycl::malloc_shared<int>(queues.size(), queues[0]);
    for (int round = 1; round <= 150; ++round)
      for (std::size_t i = 0; i < queues.size(); ++i) {
        if (round == 1) numbers[i] = 0;
        // A wait would run the kernel on this thread.
        while (!queues[i].khr_empty()) std::this_thread::yield();
        increment(queues[i], numbers + i);
        sycl::free(shared_zero(queues[i]), queues[i]);
      }
    for (sycl::queue& q : queues) q.wait();
    std::cerr << std::accumulate(numbers, numbers + queues.size(), 0);
  });
}

} // namespace

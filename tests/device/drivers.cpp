// Promises that depend on how a vendor's driver behaves, and that a stand-in therefore cannot prove.

#include "support/device_test.hpp"
#include "support/shared_library.hpp"

#include <gmock/gmock.h>

#include <future>

extern "C" {
int cuGraphDestroy(void*);
int cuGraphExecDestroy(void*);
int cuGraphInstantiateWithFlags(void**, void*, unsigned long long);
int cuGraphLaunch(void*, CUstream_st*);
int cuMemRangeGetAttribute(void*, std::size_t, int, const void*, std::size_t);
int cuStreamBeginCapture_v2(CUstream_st*, int);
int cuStreamEndCapture(CUstream_st*, void**);
}

// The driver is opened at run time, so that the program starts on a machine without it.
#define CU(name) falx::support::shared_library("libcuda.so.1").require<decltype(&(name))>(#name)

#define REQUIRE_BACKEND(which)                                                                                         \
  if (q.get_backend() != sycl::backend::which) GTEST_SKIP() << "this is for devices of the " #which " back end"

namespace {

using falx::test::make_shared_vector;
using testing::Each;

sycl::queue in_order_like(const sycl::queue& q) {
  return sycl::queue(q.get_context(), q.get_device(), sycl::property::queue::in_order{});
}

/// It is made before any driver is loaded, so it is destroyed after the exit handlers that drivers register.
struct late_user {
  ~late_user() {
    for (sycl::queue& q : queues) {
      int* number = sycl::malloc_device<int>(1, q);
      int seen = 0;
      q.copy(number, &seen, 1, q.single_task([=] { *number = 42; })).wait();
      sycl::free(number, q);
      if (seen != 42) std::_Exit(1);
    }
  }

  std::vector<sycl::queue> queues;
} late;

// The verdict is the program's exit status.
DEVICE_TEST(exit, lets_a_global_run_a_new_kernel_in_its_destructor) {
  late.queues.push_back(in_order_like(q));
  late.queues.back().single_task([] {}).wait_and_throw();
}

DEVICE_TEST(submit, returns_while_a_kernel_waits_for_the_host) {
  REQUIRE_ASPECT(usm_host_allocations);
  constexpr std::size_t count = 5 << 20;
  sycl::queue busy = in_order_like(q);
  sycl::queue other = in_order_like(q);
  int* flag = new (sycl::malloc_host<int>(1, q)) int(0);
  int* data = sycl::malloc_device<int>(count, q);
  const std::vector<int> ones(count, 1);
  std::vector<int> small(64), large(count);
  const auto add_group_size = [&](std::size_t size, const sycl::event& after) {
    return other.parallel_for(sycl::nd_range<1>(count, size), after,
                              [=](sycl::nd_item<1> item) { data[item.get_global_id(0)] += item.get_local_range(0); });
  };
  add_group_size(8, other.fill(data, 3, count)).wait();

  busy.single_task([=] {
    while (sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>(*flag).load() == 0) {
    }
  });
  auto submitted = std::async(std::launch::async, [&] {
    busy.copy(data, small.data(), small.size());
    add_group_size(16, busy.copy(ones.data(), data, count));
    add_group_size(8, {});
    other.parallel_for(count, [=](std::size_t i) { data[i] *= 2; });
    other.copy(data, large.data(), count);
  });
  // The limit only turns a hang into a failure.
  EXPECT_EQ(submitted.wait_for(std::chrono::seconds(30)), std::future_status::ready);
  __atomic_store_n(flag, 1, __ATOMIC_SEQ_CST);
  submitted.get();
  other.wait_and_throw();
  EXPECT_THAT(small, Each(3 + 8));
  EXPECT_EQ(std::ranges::count(large, (1 + 16 + 8) * 2), count);
  sycl::free(data, q);
  sycl::free(flag, q);
}

DEVICE_TEST(submit, returns_from_a_burst_behind_a_kernel_that_waits_for_the_host) {
  REQUIRE_BACKEND(ext_oneapi_cuda);
  constexpr int steps = 800;
  sycl::queue busy = in_order_like(q);
  int* flag = new (sycl::malloc_host<int>(1, q)) int(0);
  auto total = make_shared_vector<int>(q, 1);
  const auto add = [&, sum = total.data()](int step) {
    if (step % 3 == 0)
      busy.single_task([=] { *sum += step; });
    else
      busy.parallel_for(1, [=](std::size_t) { *sum += step; });
  };
  add(0);
  add(1);
  busy.wait();

  busy.single_task([=] {
    while (sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>(*flag).load() == 0) {
    }
  });
  auto submitted = std::async(std::launch::async, [&] {
    for (int step = 2; step < steps; ++step) add(step);
  });
  EXPECT_EQ(submitted.wait_for(std::chrono::seconds(30)), std::future_status::ready);
  __atomic_store_n(flag, 1, __ATOMIC_SEQ_CST);
  submitted.get();
  busy.wait_and_throw();
  EXPECT_EQ(total[0], steps * (steps - 1) / 2);
  sycl::free(flag, q);
}

DEVICE_TEST(printf, is_out_once_polling_has_seen_the_kernel_end) {
  testing::internal::CaptureStdout();
  const sycl::event printed = q.single_task([] { sycl::ext::oneapi::experimental::printf("polled\n"); });
  while (printed.get_info<sycl::info::event::command_execution_status>() != sycl::info::event_command_status::complete)
    std::this_thread::yield();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "polled\n");
}

DEVICE_TEST(opencl, gives_an_allocation_of_the_largest_size_that_it_reports) {
  REQUIRE_BACKEND(opencl);
  void* memory = sycl::malloc_device(q.get_device().get_info<sycl::info::device::max_mem_alloc_size>(), q);
  EXPECT_NE(memory, nullptr);
  sycl::free(memory, q);
}

DEVICE_TEST(cuda, takes_advice_on_shared_memory_and_withdraws_it) {
  REQUIRE_BACKEND(cuda);
  REQUIRE_ASPECT(usm_atomic_shared_allocations);
  constexpr int read_mostly = 1; // As advice, and as an attribute.
  const auto values = make_shared_vector<char>(q, 1 << 20);
  sycl::get_native<sycl::backend::cuda>(sycl::context(q.get_device()));
  for (const int advice : {read_mostly, 0}) {
    q.mem_advise(values.data(), values.size(), advice).wait_and_throw();
    int is_set = -1;
    EXPECT_EQ(CU(cuMemRangeGetAttribute)(&is_set, sizeof is_set, read_mostly, values.data(), values.size()), 0);
    EXPECT_EQ(is_set, advice);
  }
}

constexpr sycl::specialization_id<std::int64_t> factor{0};

DEVICE_TEST(cuda, replays_a_captured_stream_whatever_the_queue_has_done_since) {
  REQUIRE_BACKEND(cuda);
  using triple = std::array<std::int64_t, 3>;
  constexpr std::size_t count = 100'000;
  sycl::queue recorded = in_order_like(q);
  auto values = make_shared_vector<triple>(q, count);
  auto sum = make_shared_vector<std::int64_t>(q, 1);
  const auto fill_and_sum = [&](std::int64_t last, std::int64_t times) {
    recorded.fill(values.data(), triple{1, 2, last}, count);
    recorded.submit([&](sycl::handler& cgh) {
      cgh.set_specialization_constant<factor>(times);
      cgh.parallel_for(count, [data = values.data()](sycl::item<1> i, sycl::kernel_handler constants) {
        data[i][2] *= constants.get_specialization_constant<factor>();
      });
    });
    recorded.parallel_for(
        count, sycl::reduction(sum.data(), sycl::plus<>(), sycl::property::reduction::initialize_to_identity{}),
        [data = values.data()](std::size_t i, auto& total) { total += data[i][2]; });
  };
  const auto expect_sum = [&](std::int64_t each) {
    recorded.wait_and_throw();
    EXPECT_EQ(sum[0], each * count);
  };
  fill_and_sum(5, 3);
  expect_sum(15);

  CUstream_st* stream = sycl::get_native<sycl::backend::cuda>(recorded);
  sycl::get_native<sycl::backend::cuda>(sycl::context(q.get_device()));
  void* graph = nullptr;
  void* executable = nullptr;
  ASSERT_EQ(CU(cuStreamBeginCapture_v2)(stream, 0), 0);
  fill_and_sum(7, 3);
  ASSERT_EQ(CU(cuStreamEndCapture)(stream, &graph), 0);
  ASSERT_EQ(CU(cuGraphInstantiateWithFlags)(&executable, graph, 0), 0);
  for (int round = 0; round < 2; ++round) {
    fill_and_sum(11, 2);
    expect_sum(22);
    EXPECT_EQ(CU(cuGraphLaunch)(executable, stream), 0);
    expect_sum(21);
  }
  CU(cuGraphExecDestroy)(executable);
  CU(cuGraphDestroy)(graph);
}

} // namespace

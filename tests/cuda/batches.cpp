// Bursts of launches that go to the driver as graphs. Whether launches form a burst depends on the time between them,
// so a test that needs a batch submits until there has been one.

#include "fixture.hpp"
#include "support/optimisations.hpp"

#include <gmock/gmock.h>

#include <dlfcn.h>

#include <thread>

namespace falx::backends {
namespace {

constexpr const char* other_ptx = "// other\n.version 7.7\n.visible .entry first()\n{\n}";

struct cuda_batches : cuda_back_end {
  ~cuda_batches() override { support::disable_optimisations(""); }

  std::unique_ptr<loaded_kernel> load(const char* module) {
    constexpr auto kind = image::kernel_kind::nd_range;
    return gpu().load({{.kind = kind, .argument_bytes = 1}, code_of(kind, module), module});
  }

  /// Each launch differs from the one before it in its kernel, its grid or its argument.
  void submit(unsigned count = 1, std::uint64_t most_blocks = 5) {
    for (; count != 0; --count, ++submitted) {
      const auto argument = static_cast<unsigned char>(submitted);
      const std::uint64_t blocks = most_blocks - submitted % 5;
      queue->run({kernels[submitted % 3 / 2].get(), &argument, {blocks * 32, 1, 1}, {32, 1, 1}, 0});
    }
  }

  /// Submits until the latest launches have not reached the driver.
  void collect_some() {
    do submit();
    while (stand_in_cuda::launch_count() - launched_before + 2 > submitted);
  }

  /// Checks that the driver has had every launch, in order.
  void expect_all_launched() {
    EXPECT_EQ(stand_in_cuda::launch_count() - launched_before, submitted);
    const std::vector<stand_in_cuda::launch> launches = stand_in_cuda::take_launches();
    // The journal forgets old launches, separately for each thread.
    if (launches.size() != submitted - checked) checked = submitted;
    for (unsigned i = 0; checked != submitted; ++i, ++checked) {
      EXPECT_EQ(launches[i].first_argument_byte, checked % 256);
      EXPECT_EQ(launches[i].blocks[0], 5 - checked % 5);
      EXPECT_EQ(launches[i].ptx.starts_with("// other"), checked % 3 == 2);
    }
  }

  void expect_none_collected() {
    stand_in_cuda::take_calls();
    submit(200);
    EXPECT_EQ(stand_in_cuda::launch_count() - launched_before, submitted);
    EXPECT_EQ(calls_of("cuGraphLaunch"), 0);
  }

  void run_bursts_until(const char* call) {
    do {
      submit(77);
      queue->finish();
      expect_all_launched();
    } while (calls_of(call) == 0 && !HasFailure());
  }

  std::unique_ptr<loaded_kernel> kernels[2] = {load(ptx), load(other_ptx)};
  std::unique_ptr<stream> queue = gpu().open_stream(0);
  std::uint64_t launched_before = stand_in_cuda::launch_count();
  unsigned submitted = 0;
  unsigned checked = 0;
};

TEST_F(cuda_batches, keep_each_launchs_kernel_grid_and_arguments_in_order) {
  run_bursts_until("cuGraphLaunch");
  run_bursts_until("cuGraphExecKernelNodeSetParams");
}

TEST_F(cuda_batches, start_although_the_program_makes_no_further_call) {
  collect_some();
  while (stand_in_cuda::launch_count() - launched_before != submitted) std::this_thread::yield();
  expect_all_launched();
}

TEST_F(cuda_batches, reach_the_driver_before_any_other_use_of_the_stream) {
  char bytes[2] = {};
  const auto earlier = gpu().open_stream(0)->mark(false);
  void* const memory = gpu().allocate(memory_kind::device, 1, 1);
  const std::function<void()> uses[] = {[&] { queue->mark(false); },
                                        [&] { queue->follow(*earlier); },
                                        [&] { queue->copy({memory, bytes, {1, 1, 1}}); },
                                        [&] { queue->copy({bytes, memory, {1, 1, 1}}); },
                                        [&] { queue->fill(memory, std::as_bytes(std::span(bytes, 1)), 1); },
                                        [&] { queue->run_native([](native_handle) {}); },
                                        [&] { std::thread([&] { queue->finish(); }).join(); },
                                        [&] { queue = gpu().open_stream(0); },
                                        [&] { queue->native(); }};
  for (const std::function<void()>& use : uses) {
    collect_some();
    use();
    expect_all_launched();
  }
  gpu().release(memory_kind::device, memory, 1);
}

TEST_F(cuda_batches, are_not_made_of_large_grids_or_if_switched_off) {
  submit(200, 100'000);
  EXPECT_EQ(calls_of("cuGraphLaunch"), 0);
  support::disable_optimisations("batched-launches");
  expect_none_collected();
}

TEST_F(cuda_batches, end_when_the_program_takes_another_queues_stream) {
  const auto other = gpu().open_stream(0);
  collect_some();
  other->native();
  expect_all_launched();
  expect_none_collected();
}

TEST_F(cuda_batches, end_when_the_program_takes_the_context) {
  collect_some();
  gpu().interop().native_context();
  expect_all_launched();
  expect_none_collected();
}

TEST_F(cuda_batches, end_when_the_program_loads_the_cuda_runtime) {
  run_bursts_until("cuGraphLaunch");
  void* const library = dlopen(FALX_CUDA_RUNTIME, RTLD_NOW);
  ASSERT_NE(library, nullptr);
  expect_none_collected();
  dlclose(library);
}

TEST_F(cuda_batches, are_not_made_in_a_context_that_the_program_had_opened) {
  const discovery second = cuda::discover();
  device& same_gpu = *second.devices.at(0).at(0);
  constexpr auto kind = image::kernel_kind::nd_range;
  for (auto& each : kernels) each = same_gpu.load({{.kind = kind}, code_of(kind, ptx), ptx});
  queue = same_gpu.open_stream(0);
  expect_none_collected();
  queue = nullptr;
  for (auto& each : kernels) each = nullptr;
}

TEST_F(cuda_batches, are_not_made_for_a_real_time_thread) {
  std::thread([this] {
    const sched_param lowest{.sched_priority = 1};
    if (pthread_setschedparam(pthread_self(), SCHED_FIFO, &lowest) != 0)
      GTEST_SKIP() << "this process may not make a real-time thread";
    expect_none_collected();
  }).join();
}

TEST_F(cuda_batches, are_built_anew_once_a_module_has_been_unloaded) {
  run_bursts_until("cuGraphExecKernelNodeSetParams");
  kernels[1] = load(other_ptx);
  run_bursts_until("cuGraphCreate");
}

TEST_F(cuda_batches, lose_no_launch_if_the_driver_refuses_a_graph) {
  for (const char* call :
       {"cuGraphCreate", "cuGraphAddKernelNode", "cuGraphInstantiateWithFlags", "cuGraphExecKernelNodeSetParams"}) {
    queue = gpu().open_stream(0);
    stand_in_cuda::fail(call);
    run_bursts_until(call);
  }
}

TEST_F(cuda_batches, report_a_failed_launch_at_the_next_wait_and_only_once) {
  stand_in_cuda::fail("cuGraphLaunch");
  while (!stand_in_cuda::has_failed()) submit();
  const auto after = queue->mark(false);
  EXPECT_TRUE(test::throws(sycl::errc::runtime, "cuGraphLaunch", [&] { after->wait(); }));
  EXPECT_TRUE(test::throws(sycl::errc::runtime, "cuGraphLaunch", [&] { queue->finish(); }));
  EXPECT_NO_THROW(queue->finish());
}

} // namespace
} // namespace falx::backends

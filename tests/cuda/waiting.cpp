// Commands that the driver would hold the caller for, and what markers see of them.

#include "fixture.hpp"

#include <gmock/gmock.h>

#include <thread>

namespace falx::backends {
namespace {

using image::kernel_kind;
using testing::Each;

/// A kernel runs on the stream `busy` until the test ends it. A call that waited for it would never return.
struct cuda_with_a_running_kernel : cuda_back_end {
  cuda_with_a_running_kernel() {
    stand_in_cuda::prolong_next_kernel();
    run(*busy, *known, 1);
    stand_in_cuda::take_launches();
  }
  ~cuda_with_a_running_kernel() override { EXPECT_EQ(stand_in_cuda::end_kernel(), 0); }

  static void run(stream& where, loaded_kernel& kernel, std::uint64_t group) {
    where.run({&kernel, "", {group, 1, 1}, {group, 1, 1}, 0});
  }

  std::unique_ptr<loaded_kernel> known = load(gpu(), kernel_kind::nd_range);
  std::shared_ptr<std::byte[]> memory = allocate(gpu(), 1 << 20);
  std::unique_ptr<stream> busy = gpu().open_stream(0);
  std::unique_ptr<stream> other = gpu().open_stream(0);
};

std::vector<unsigned> group_sizes() {
  std::vector<unsigned> sizes;
  for (const stand_in_cuda::launch& each : stand_in_cuda::take_launches()) sizes.push_back(each.block_size[0]);
  return sizes;
}

TEST_F(cuda_with_a_running_kernel, a_launch_that_needs_a_module_waits_and_no_later_kernel_overtakes_it) {
  const auto follower = gpu(1).open_stream(0);
  run(*other, *known, 2);
  run(*other, *known, 1);
  const auto end = other->mark(false);
  follower->follow(*end);
  const auto followed = follower->mark(false);
  const auto third = gpu().open_stream(0);
  third->fill(memory.get(), std::array{std::byte{5}}, 1);
  EXPECT_EQ(memory[0], std::byte{5});
  run(*third, *known, 1);
  EXPECT_THAT(group_sizes(), testing::IsEmpty());
  EXPECT_FALSE(end->reached() || followed->reached());

  EXPECT_EQ(stand_in_cuda::end_kernel(), 0);
  // Nobody waits, so the streams' own threads must give the commands.
  while (!followed->reached()) std::this_thread::yield();
  third->finish();
  EXPECT_THAT(group_sizes(), testing::ElementsAre(2, 1, 1));
}

TEST_F(cuda_with_a_running_kernel, copies_and_fills_of_host_memory_keep_their_order_and_their_patterns) {
  const auto pinned = allocate(gpu(), 30, memory_kind::host);
  std::vector<std::byte> first(30), second(30), large(1 << 20, std::byte{9}),
      pattern{std::byte{1}, std::byte{1}, std::byte{1}};
  busy->fill(memory.get(), pattern, 10);
  busy->copy({first.data(), memory.get(), {30, 1, 1}});
  busy->copy({memory.get(), large.data(), {large.size(), 1, 1}});
  pattern[2] = std::byte{2};
  busy->fill(pinned.get(), pattern, 10);
  pattern.clear();
  busy->copy({second.data(), memory.get(), {30, 1, 1}});
  EXPECT_THAT(first, Each(std::byte{}));
  EXPECT_EQ(stand_in_cuda::end_kernel(), 0);
  busy->finish();
  EXPECT_THAT(first, Each(std::byte{1}));
  EXPECT_THAT(second, Each(std::byte{9}));
  EXPECT_EQ(pinned[29], std::byte{2});
}

TEST_F(cuda_with_a_running_kernel, each_kind_of_command_that_the_driver_blocks_on_is_put_off) {
  const auto pinned = allocate(gpu(), 64, memory_kind::host);
  std::vector<std::byte> plain(1 << 20);
  const std::array<std::byte, 8> pattern{std::byte{1}};
  const std::function<void(stream&)> commands[] = {
      [&](stream& on) { on.copy({memory.get(), plain.data(), {plain.size(), 1, 1}}); },
      [&](stream& on) { on.copy({pinned.get(), plain.data(), {8, 1, 1}}); },
      [&](stream& on) { on.copy({pinned.get(), &pinned[8], {8, 1, 1}}); },
      [&](stream& on) { on.fill(pinned.get(), pattern, 8); },
      [&](stream& on) { on.fill(memory.get(), pattern, 1 << 16); }};
  std::vector<std::unique_ptr<stream>> streams;
  for (const auto& command : commands) {
    stream& behind = *streams.emplace_back(gpu().open_stream(0));
    behind.follow(*busy->mark(false));
    command(behind);
  }
  EXPECT_EQ(stand_in_cuda::end_kernel(), 0);
}

TEST_F(cuda_with_a_running_kernel, a_later_failure_is_thrown_by_markers_until_the_stream_has_reported_it) {
  const auto broken = load(gpu(), kernel_kind::range, "nonsense");
  const auto before = other->mark(false);
  run(*other, *broken, 1);
  stand_in_cuda::end_kernel();
  EXPECT_TRUE(test::throws(sycl::errc::build, "Missing .version", [&] { other->mark(false)->wait(); }));
  EXPECT_TRUE(test::throws(sycl::errc::build, "Missing .version", [&] { other->mark(false)->reached(); }));
  EXPECT_TRUE(before->reached());
  EXPECT_TRUE(test::throws(sycl::errc::build, "Missing .version", [&] { other->finish(); }));
  EXPECT_NO_THROW(other->finish());
}

TEST_F(cuda_with_a_running_kernel, the_native_stream_has_all_that_was_submitted) {
  run(*other, *known, 2);
  stand_in_cuda::end_kernel();
  other->native();
  EXPECT_THAT(group_sizes(), testing::ElementsAre(2));
}

TEST_F(cuda_back_end, a_compile_holds_up_no_other_thread_and_no_kernel_starts_on_that_gpu_meanwhile) {
  const auto slow = load(gpu(), kernel_kind::nd_range);
  const auto fresh = load(gpu(), kernel_kind::nd_range);
  const auto known = load(gpu(), kernel_kind::nd_range);
  const auto elsewhere = load(gpu(1), kernel_kind::nd_range);
  const auto run = cuda_with_a_running_kernel::run;
  const auto compiling = gpu().open_stream(0);
  run(*compiling, *known, 1);
  stand_in_cuda::take_launches();
  auto memory = allocate(gpu(), 64);

  stand_in_cuda::hold_next_call("cuModuleLoadDataEx");
  std::thread first_launch([&] { run(*compiling, *slow, 2); });
  stand_in_cuda::wait_until_held();
  const auto beside = gpu().open_stream(0);
  run(*beside, *known, 1);
  run(*beside, *fresh, 3);
  const auto end = beside->mark(false);
  run(*gpu(1).open_stream(0), *elsewhere, 4);
  memory.reset();
  EXPECT_FALSE(end->reached());
  EXPECT_THAT(group_sizes(), testing::ElementsAre(4));

  stand_in_cuda::release_call();
  first_launch.join();
  end->wait();
  EXPECT_THAT(group_sizes(), testing::UnorderedElementsAre(1, 2, 3));
}

TEST_F(cuda_back_end, a_copy_holds_up_no_other_stream) {
  const auto kernel = load(gpu(), kernel_kind::nd_range);
  std::vector<std::byte> plain(16 << 20);
  const auto memory = allocate(gpu(), plain.size());
  stand_in_cuda::hold_next_call("cuMemcpyAsync");
  std::thread copying([&] { gpu().open_stream(0)->copy({memory.get(), plain.data(), {plain.size(), 1, 1}}); });
  stand_in_cuda::wait_until_held();
  const auto beside = gpu().open_stream(0);
  cuda_with_a_running_kernel::run(*beside, *kernel, 1);
  beside->mark(true)->wait();
  EXPECT_NE(allocate(gpu(), 64), nullptr);
  EXPECT_THAT(group_sizes(), testing::ElementsAre(1));
  stand_in_cuda::release_call();
  copying.join();
}

TEST_F(cuda_back_end, puts_commands_off_again_on_a_stream_that_the_user_no_longer_has) {
  const auto kernel = load(gpu(), kernel_kind::range);
  const auto memory = allocate(gpu(), 1);
  const auto stream = gpu().open_stream(0);
  stream->native();
  stream->reclaim();
  stand_in_cuda::prolong_next_kernel();
  stream->run({kernel.get(), "", {1, 1, 1}, {}, 0});
  memory[0] = std::byte{7};
  std::byte plain{};
  stream->copy({&plain, memory.get(), {1, 1, 1}});
  EXPECT_EQ(stand_in_cuda::end_kernel(), 0);
  stream->finish();
  EXPECT_EQ(plain, std::byte{7});
}

TEST_F(cuda_back_end, records_a_commands_start_after_its_set_up) {
  const auto kernel = load(gpu(), kernel_kind::range);
  std::vector<std::byte> plain(16 << 20);
  const auto memory = allocate(gpu(), plain.size());
  const auto stream = gpu().open_stream(0);
  const auto starts_after = [&](const char* set_up, const char* work, const std::function<void()>& command) {
    const auto start = stream->mark_start();
    stand_in_cuda::take_calls();
    command();
    const auto calls = stand_in_cuda::take_calls();
    const auto prepared = std::ranges::find(calls, set_up);
    const auto recorded = std::find(prepared, calls.end(), "cuEventRecord");
    EXPECT_TRUE(recorded < std::ranges::find(calls, work)) << set_up;
  };
  const std::array<std::byte, 8> pattern{std::byte{1}};
  starts_after("cuModuleGetFunction", "cuLaunchKernel", [&] { stream->run({kernel.get(), "", {1, 1, 1}, {}, 0}); });
  starts_after("cuModuleGetFunction", "cuLaunchKernel", [&] { stream->fill(memory.get(), pattern, 1 << 16); });
  starts_after("cuStreamQuery", "cuMemcpyAsync",
               [&] { stream->copy({memory.get(), plain.data(), {plain.size(), 1, 1}}); });
}

TEST_F(cuda_back_end, follows_a_successful_query_with_the_wait_that_flushes_printf) {
  const auto point = gpu().open_stream(0)->mark(false);
  EXPECT_TRUE(point->reached());
  EXPECT_EQ(calls_of("cuEventSynchronize"), 1);
}

} // namespace
} // namespace falx::backends

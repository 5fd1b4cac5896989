// The HIP back end's memory, streams and native objects, driven through its interface over the stand-in driver.

#include "backends/hip/declarations.hpp"
#include "fixture.hpp"

namespace falx::backends {
namespace {

using image::kernel_kind;
using sycl::errc;
using test::throws;
using testing::Each;
using testing::ElementsAre;

int current_device() {
  int ordinal = -1;
  hipGetDevice(&ordinal);
  return ordinal;
}

TEST_F(hip_back_end, aligns_memory_as_asked_and_gives_null_for_too_much) { check_allocations(gpu()); }
TEST_F(hip_back_end, fills_with_any_pattern_at_any_address) { check_fills(gpu()); }
TEST_F(hip_back_end, copies_boxes_whatever_their_pitches) { check_boxes(gpu()); }

TEST_F(hip_back_end, fills_plain_memory_and_takes_long_patterns) {
  const auto stream = gpu().open_stream(0);
  const auto memory = allocate(gpu(), 100'000);
  bytes plain(100'000);
  for (std::byte* const start : {memory.get(), plain.data()})
    for (const std::size_t size : {1, 100}) {
      const bytes pattern = size == 1 ? bytes{std::byte{7}} : noise(size);
      stream->fill(start, pattern, 1000);
      for (std::size_t i = 0; i < 1000; ++i) ASSERT_EQ(std::memcmp(start + i * size, pattern.data(), size), 0);
    }
}

TEST_F(hip_back_end, copies_rows_between_all_kinds_of_memory_and_between_gpus) {
  const std::shared_ptr<std::byte[]> places[] = {
      allocate(gpu(), 200), allocate(gpu(1), 200), allocate(gpu(), 200, memory_kind::host),
      allocate(gpu(), 200, memory_kind::shared), std::make_shared<std::byte[]>(200)};
  const bytes source = noise(100);
  for (const auto& from : places)
    for (const auto& to : places) {
      std::memcpy(from.get(), source.data(), 100);
      std::memset(&to[100], 0, 100);
      gpu().open_stream(0)->copy({&to[101], &from[2], {5, 3, 1}, {9, 27}, {20, 60}});
      for (std::size_t row = 0; row < 3; ++row) EXPECT_EQ(std::memcmp(&to[101 + 9 * row], &source[2 + 20 * row], 5), 0);
    }
}

TEST_F(hip_back_end, host_memory_is_coherent_and_stands_in_for_managed_memory_that_a_card_lacks) {
  allocate(gpu(), 64, memory_kind::shared);
  EXPECT_THAT(calls_like("hipMalloc"), ElementsAre("hipMallocManaged"));
  found = discover_with({{"STAND_IN_HIP_MANAGED", "0"}});
  const auto shared = allocate(gpu(), 64, memory_kind::shared);
  const auto host = allocate(gpu(), 64, memory_kind::host);
  EXPECT_THAT(calls_like("hipHostMalloc"), ElementsAre("hipHostMalloc 1", "hipHostMalloc 1"));
  EXPECT_NO_THROW(gpu().open_stream(0)->prefetch(shared.get(), 64));
}

TEST_F(hip_back_end, passes_on_the_advice_that_hip_knows) {
  const auto shared = allocate(gpu(), 64, memory_kind::shared);
  const auto stream = gpu().open_stream(0);
  for (const int advice : {1, 7, -1, 100, 102, 0}) stream->advise(shared.get(), 64, advice);
  EXPECT_THAT(calls_like("hipMemAdvise"), ElementsAre("hipMemAdvise 1", "hipMemAdvise 100", "hipMemAdvise 2",
                                                      "hipMemAdvise 4", "hipMemAdvise 6", "hipMemAdvise 101"));
}

TEST_F(hip_back_end, leaves_the_program_its_current_gpu_and_no_error_to_find) {
  gpu(1).interop().native_context();
  EXPECT_EQ(current_device(), 1);
  const auto memory = allocate(gpu(), 64);
  const auto stream = gpu().open_stream(0);
  stream->prefetch(memory.get(), 64);
  stream->advise(memory.get(), 64, 1);
  run(*stream, *load(kernel_kind::single_task));
  EXPECT_EQ(gpu().allocate(memory_kind::device, gpu().description().memory_bytes, 1), nullptr);
  for (int i = 0; i < 2; ++i) gpu().set_peer_access(gpu(1), true);
  EXPECT_EQ(hipGetLastError(), hipSuccess);
  EXPECT_EQ(current_device(), 1);
  hipSetDevice(0);
}

TEST_F(hip_back_end, enables_peer_access_only_on_request_and_where_the_memory_is_in_reach) {
  found = discover_with({{"STAND_IN_HIP_GPUS", "gfx1100,gfx1100,gfx1036"}});
  EXPECT_TRUE(gpu().can_access(gpu(), true) && gpu().can_access(gpu(1), true));
  EXPECT_FALSE(gpu().can_access(gpu(2), true) || gpu().can_access(gpu(2), false));
  gpu(1).set_peer_access(gpu(), true);
  EXPECT_THAT(calls_like("hipDeviceEnablePeerAccess"), ElementsAre("hipDeviceEnablePeerAccess 1 0"));
}

TEST_F(hip_back_end, adopts_the_streams_and_the_context_of_its_own_gpu) {
  const auto own = gpu(1).open_high_priority_stream();
  EXPECT_THAT(calls_like("hipStreamCreate"), ElementsAre("hipStreamCreateWithPriority -1"));
  EXPECT_EQ(gpu().interop().adopt_queue(own->native()), 0U);
  EXPECT_EQ(gpu(1).open_stream(gpu(1).interop().adopt_queue(own->native()))->native(), own->native());
  EXPECT_EQ(gpu(1).interop().adopt_queue(0), 0U);
  const auto null = gpu().open_stream(gpu().interop().adopt_queue(0));
  EXPECT_EQ(null->native(), 0U);
  EXPECT_TRUE(null->mark(true)->reached());
  EXPECT_TRUE(throws(errc::invalid, "per-thread stream", [&] { gpu().interop().adopt_queue(2); }));
  const native_handle context = gpu().interop().native_context();
  EXPECT_TRUE(gpu().interop().adopt_context(context) && !gpu(1).interop().adopt_context(context));
}

TEST_F(hip_back_end, a_marker_outlives_its_stream) {
  const auto start = gpu().open_stream(0)->mark(true);
  const auto end = gpu().open_stream(0)->mark(true);
  start->wait();
  end->wait();
  EXPECT_LE(start->time(), end->time());
}

TEST_F(hip_back_end, a_captured_fill_needs_no_memory_of_falxs_at_its_replay) {
  const auto memory = allocate(gpu(), 300);
  const auto stream = gpu().open_stream(0);
  bytes pattern = noise(100);
  const auto replay = stand_in_hip::capture(stream->native(), [&] { stream->fill(memory.get(), pattern, 3); });
  std::ranges::fill(pattern, std::byte{});
  const std::vector<bytes> freed_memory_reused(8, bytes(300));
  std::memset(memory.get(), 0, 300);
  replay();
  EXPECT_EQ(std::memcmp(&memory[200], noise(100).data(), 100), 0);
}

// A call that waited for the running kernel would never return.
TEST_F(hip_back_end, puts_off_what_hip_would_block_on_and_keeps_the_order) {
  const auto kernel = load(kernel_kind::single_task);
  const auto memory = allocate(gpu(), 300);
  const auto busy = gpu().open_stream(0);
  const auto follower = gpu(1).open_stream(0);
  bytes first(300), second(300), pattern(100, std::byte{2});
  pattern[0] = std::byte{3};
  stand_in_hip::prolong_next_kernel();
  run(*busy, *kernel, 1);
  busy->fill(memory.get(), bytes(3, std::byte{1}), 100);
  busy->copy({first.data(), memory.get(), {300, 1, 1}});
  busy->fill(memory.get(), pattern, 3);
  pattern.clear();
  run(*busy, *kernel, 2);
  follower->follow(*busy->mark(false));
  follower->copy({second.data(), memory.get(), {300, 1, 1}});
  EXPECT_EQ(launches.size(), 1U);
  EXPECT_FALSE(follower->mark(false)->reached());

  EXPECT_EQ(stand_in_hip::end_kernel(), 0);
  follower->finish();
  EXPECT_THAT(first, Each(std::byte{1}));
  EXPECT_EQ(second[200], std::byte{3});
  EXPECT_EQ(launches.at(1).argument, 2);
}

TEST_F(hip_back_end, a_failure_at_any_call_has_the_drivers_name_and_leaks_nothing) {
  const auto use_everything = [&] {
    const auto memory = allocate(gpu(), 1000);
    const auto pinned = allocate(gpu(1), 64, memory_kind::host);
    const auto shared = allocate(gpu(), 64, memory_kind::shared);
    const auto kernel = load(kernel_kind::nd_range, "first", image::amdgcn_prints);
    const auto stream = gpu().open_stream(0);
    stream->fill(memory.get(), noise(16), 50);
    stream->fill(memory.get(), noise(100), 5);
    stream->copy({pinned.get(), memory.get(), {4, 2, 1}, {8, 16}, {16, 32}});
    stream->prefetch(shared.get(), 64);
    stream->advise(shared.get(), 64, 0);
    gpu().groups_per_compute_unit(*kernel, 64, 0);
    gpu().can_access(gpu(1), true);
    gpu().set_peer_access(gpu(1), true);
    gpu().free_memory();
    run(*stream, *kernel);
    const auto marker = stream->mark(true);
    gpu(1).open_high_priority_stream()->follow(*marker);
    marker->wait();
    marker->time();
    stream->finish();
  };
  int call = 1;
  for (bool reached = true; reached; ++call) {
    found = discover_with();
    stand_in_hip::fail("*@" + std::to_string(call));
    try {
      use_everything();
    } catch (const sycl::exception& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("hipErrorUnknown"));
    }
    reached = stand_in_hip::has_failed();
    stand_in_hip::fail("");
    found = {};
    hipSetDevice(0);
    hipGetLastError();
    ASSERT_EQ(stand_in_hip::live_objects(), 0) << "call " << call;
  }
  EXPECT_GT(call, 100);
}

} // namespace
} // namespace falx::backends

// The CUDA back end, driven through its interface over the stand-in driver.

#include "backends/cuda/declarations.hpp"
#include "backends/cuda/diagnosis.hpp"
#include "fixture.hpp"

#include <gmock/gmock.h>

#include <cstring>

namespace falx::backends {
namespace {

using image::kernel_kind;
using sycl::errc;
using test::throws;
using testing::HasSubstr;

TEST_F(cuda_back_end, describes_each_gpu_and_opens_a_context_only_on_use) {
  const selection::device_description& facts = gpu(1).description();
  EXPECT_EQ(facts.pci_address, "0000:11:00.0");
  EXPECT_EQ(facts.level, 90U);
  EXPECT_EQ(facts.isa_version, 90U);
  EXPECT_EQ(facts.limits.local_memory_bytes, 227U << 10);
  EXPECT_EQ(facts.unusable, "");
  EXPECT_EQ(stand_in_cuda::live().contexts, 0);
  gpu(1).open_stream(0);
  EXPECT_EQ(stand_in_cuda::live().contexts, 1);
}

TEST_F(cuda_back_end, says_when_a_gpu_or_its_driver_is_too_old) {
  for (const auto& [name, value, words] : {std::array{"STAND_IN_CUDA_LEVEL", "61", "compute capability 6.1"},
                                           {"STAND_IN_CUDA_VERSION", "11040", "(CUDA 11.4) is too old"}}) {
    setenv(name, value, 1);
    EXPECT_THAT(cuda::discover().description.platforms.at(0).devices.at(0).unusable, HasSubstr(words));
    unsetenv(name);
  }
}

TEST_F(cuda_back_end, gives_the_remedy_for_a_driver_that_does_not_start) {
  const auto remedy = [](const cuda::system_facts& system) {
    return cuda::diagnose_start(CUDA_ERROR_NO_DEVICE, "", system).remedy;
  };
  EXPECT_THAT(remedy({true, true, true, "/dev/nvidiactl"}), HasSubstr("join the group"));
  EXPECT_THAT(remedy({true, false, false}), HasSubstr("modprobe nvidia"));
  EXPECT_THAT(remedy({true, true, false}), HasSubstr("nvidia-modprobe"));
  EXPECT_THAT(cuda::diagnose_library("no such file", {true}).remedy, HasSubstr("install the NVIDIA driver;"));
  EXPECT_FALSE(cuda::diagnose_library("no such file", {}).hardware_present);
}

TEST_F(cuda_back_end, aligns_memory_as_asked_and_gives_null_for_too_much) { check_allocations(gpu()); }

TEST_F(cuda_back_end, fills_with_any_pattern_at_any_address) { check_fills(gpu()); }

TEST_F(cuda_back_end, copies_boxes_whatever_their_pitches) { check_boxes(gpu()); }

TEST_F(cuda_back_end, moves_large_plain_memory_there_and_back) {
  const bytes source = noise((17 << 20) + 3);
  bytes back(source.size());
  const auto memory = allocate(gpu(), source.size());
  const auto stream = gpu().open_stream(0);
  stream->copy({memory.get(), source.data(), {source.size(), 1, 1}});
  stream->copy({back.data(), memory.get(), {source.size(), 1, 1}});
  stream->finish();
  EXPECT_EQ(std::memcmp(back.data(), source.data(), source.size()), 0);
}

TEST_F(cuda_back_end, a_captured_fill_or_copy_needs_no_memory_of_falxs_at_its_replay) {
  constexpr std::size_t room = 17 << 20;
  const auto memory = allocate(gpu(), room);
  const auto stream = gpu().open_stream(0);
  for (const std::size_t size : {3, 8, 24, 101})
    for (const std::size_t offset : {0, 1}) {
      bytes pattern = noise(size);
      const auto replay = stand_in_cuda::capture(stream->native(), [&] { stream->fill(&memory[offset], pattern, 50); });
      std::ranges::fill(pattern, std::byte{});
      const std::vector<bytes> freed_memory_reused(8, bytes(50 * size));
      std::memset(memory.get(), 0, 8000);
      replay();
      for (std::size_t i = 0; i < 50; ++i)
        ASSERT_EQ(std::memcmp(&memory[offset + i * size], noise(size).data(), size), 0) << size << " at " << offset;
      EXPECT_EQ(memory[offset + 50 * size], std::byte{});
    }
  const bytes source = noise(room);
  stand_in_cuda::capture(stream->native(), [&] { stream->copy({memory.get(), source.data(), {room, 1, 1}}); })();
  EXPECT_EQ(std::memcmp(memory.get(), source.data(), room), 0);
}

TEST_F(cuda_back_end, passes_on_the_advice_that_the_driver_knows) {
  const auto shared = allocate(gpu(), 64, memory_kind::shared);
  const auto stream = gpu().open_stream(0);
  for (const int advice : {1, 5, 7, -1, 0}) stream->advise(shared.get(), 64, advice);
  stream->advise(allocate(gpu(), 64).get(), 64, 1);
  auto calls = stand_in_cuda::take_calls();
  std::erase_if(calls, [](const std::string& call) { return !call.starts_with("cuMemAdvise "); });
  EXPECT_THAT(
      calls, testing::ElementsAre("cuMemAdvise 1", "cuMemAdvise 5", "cuMemAdvise 2", "cuMemAdvise 4", "cuMemAdvise 6"));
}

TEST_F(cuda_back_end, tells_bad_code_and_a_kernels_fault_apart) {
  EXPECT_TRUE(throws(errc::build, "Missing .version",
                     [&] { launches_of(*load(gpu(), kernel_kind::range, "nonsense"), {1, 1, 1}); }));
  const auto stream = gpu().open_stream(0);
  stand_in_cuda::fail("cuStreamSynchronize=700");
  EXPECT_TRUE(throws(errc::kernel, "CUDA_ERROR_ILLEGAL_ADDRESS", [&] { stream->finish(); }));
}

TEST_F(cuda_back_end, leaves_the_programs_own_context_current_and_refuses_another_gpus_stream) {
  const native_handle own = gpu(1).interop().native_context();
  const auto stream = gpu(0).open_stream(0);
  CUcontext current = nullptr;
  cuCtxGetCurrent(&current);
  EXPECT_EQ(reinterpret_cast<native_handle>(current), own);
  EXPECT_TRUE(throws(errc::invalid, "does not belong", [&] { gpu(1).open_stream(stream->native()); }));
  EXPECT_EQ(gpu(0).open_stream(stream->native())->native(), stream->native());
}

TEST_F(cuda_back_end, a_failure_at_any_call_has_the_drivers_name_and_leaks_nothing) {
  const bytes pattern = noise(16);
  // Unloaded after the failure: a module whose context cannot be reached just then is left to go with that context.
  std::unique_ptr<loaded_kernel> kernel;
  const auto use_everything = [&] {
    const auto memory = allocate(gpu(), 100'000);
    const auto pinned = allocate(gpu(1), 64, memory_kind::host);
    const auto shared = allocate(gpu(), 64, memory_kind::shared);
    const auto stream = gpu().open_stream(0);
    stream->fill(memory.get(), pattern, 5000);
    stream->copy({pinned.get(), memory.get(), {4, 2, 1}, {8, 16}, {16, 32}});
    stream->prefetch(shared.get(), 64);
    kernel = load(gpu(), kernel_kind::nd_range);
    launches_of(*kernel, {4, 1, 1}, {2, 1, 1});
    const auto marker = stream->mark(true);
    gpu(1).open_stream(0)->follow(*marker);
    marker->wait();
    marker->time();
    stream->finish();
  };
  int call = 1;
  for (bool reached = true; reached; ++call) {
    found = cuda::discover();
    stand_in_cuda::fail("*@" + std::to_string(call));
    try {
      use_everything();
    } catch (const sycl::exception& error) {
      EXPECT_THAT(error.what(), HasSubstr("CUDA_ERROR_UNKNOWN"));
    }
    reached = stand_in_cuda::has_failed();
    stand_in_cuda::fail("");
    kernel.reset();
    found = {};
    ASSERT_EQ(stand_in_cuda::live(), stand_in_cuda::live_objects{}) << "call " << call;
  }
  EXPECT_GT(call, 50);
}

} // namespace
} // namespace falx::backends

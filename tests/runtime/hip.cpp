// The runtime on the stand-in HIP driver, with the code objects that falx++ made of this program for gfx90a.

#include "backends/hip/declarations.hpp"
#include "hip/stand_in/stand_in.hpp"
#include "image/amdgcn_abi.hpp"
#include "scenario.hpp"

#include <sycl/backend/hip.hpp>
#include <sycl/ext/oneapi/backend/hip.hpp>

#include <gmock/gmock.h>

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
using falx::image::amdgcn_launch;
using falx::test::throws;

static_assert(SYCL_BACKEND_HIP == 1 && SYCL_EXT_ONEAPI_BACKEND_HIP == 1);

/// Runs the statements in a child that has these cards and no other GPU, and expects that none of their checks fails.
#define EXPECT_ON_CARDS(cards, ...)                                                                                    \
  EXPECT_CLEAN_EXIT("right$", setenv("STAND_IN_HIP_GPUS", cards, 1); setenv("STAND_IN_CUDA_GPUS", "0", 1);             \
                    setenv("STAND_IN_OPENCL", "empty", 1); __VA_ARGS__;                                                \
                    std::cerr << (HasFailure() ? "wrong" : "right"))

/// Plays every kernel with this function of its launch and its local memory.
void play_kernels(const std::function<void(const amdgcn_launch&, unsigned)>& kernel) {
  stand_in_hip::set_executor(
      [=](const void*, const char*, const unsigned*, const unsigned*, unsigned local_bytes, void** parameters) {
        kernel(*static_cast<const amdgcn_launch*>(parameters[1]), local_bytes);
        return 0;
      });
}

TEST(hip, the_default_is_the_card_that_has_code_and_the_others_name_their_flag) {
  EXPECT_ON_CARDS("gfx1100,gfx90a:sramecc+:xnack-", {
    const sycl::device chosen;
    EXPECT_EQ(chosen.get_backend(), backend::ext_oneapi_hip);
    EXPECT_TRUE(chosen.ext_oneapi_architecture_is(syclex::architecture::amd_gpu_gfx90a));
    EXPECT_TRUE(chosen.ext_oneapi_architecture_is(syclex::arch_category::amd_gpu));
    EXPECT_EQ(chosen, sycl::device(sycl::gpu_selector_v));
    sycl::queue other(chosen.get_platform().get_devices().at(0));
    EXPECT_TRUE(throws(sycl::errc::kernel_not_supported, "-fsycl-targets=amd_gpu_gfx1100",
                       [&] { increment(other, shared_zero(other)); }));
  });
  EXPECT_ON_CARDS("gfx908", {
    setenv("HSA_OVERRIDE_GFX_VERSION", "9.0.10", 1);
    sycl::queue q;
    increment(q, shared_zero(q));
    EXPECT_EQ(q.get_backend(), backend::hip);
  });
}

TEST(hip, launches_fit_the_limits_in_the_code_objects_metadata) {
  EXPECT_ON_CARDS("gfx90a", {
    sycl::queue q;
    int* number = shared_zero(q);
    std::vector<std::array<std::uint64_t, 3>> seen;
    play_kernels([&](const amdgcn_launch& launch, unsigned local_bytes) {
      seen.push_back({launch.size[0], launch.block_size[0], local_bytes});
    });
    const auto with_local_memory = [&](std::size_t ints) {
      q.submit([&](sycl::handler& h) {
        h.parallel_for(sycl::nd_range<1>(2048, 1024),
                       [=, own = sycl::local_accessor<int>(ints, h)](sycl::nd_item<1> it) {
                         own[it.get_local_id(0)] = 1;
                         sycl::group_barrier(it.get_group());
                         *number = own[*number];
                       });
      });
    };
    increment(q, number);
    q.parallel_for(sycl::range(1 << 20), [=](std::size_t i) { number[i] = 0; });
    with_local_memory(16 << 10);
    EXPECT_TRUE(throws(sycl::errc::memory_allocation, "local memory", [&] { with_local_memory((16 << 10) + 1); }));
    q.wait_and_throw();
    using sizes = std::array<std::uint64_t, 3>;
    EXPECT_THAT(seen, testing::ElementsAre(sizes{1, 1, 0}, sizes{1 << 20, 256, 0}, sizes{2, 1024, 64 << 10}));
    EXPECT_EQ(std::ranges::count(stand_in_hip::take_calls(), "hipModuleLaunchKernel"), 3);
  });
}

TEST(hip, a_failed_assertion_is_an_exception_and_the_queue_goes_on) {
  EXPECT_ON_CARDS("gfx90a", {
    sycl::queue q;
    int* number = shared_zero(q);
    play_kernels([](const amdgcn_launch& launch, unsigned) {
      if (launch.printf_ring != 0) ++reinterpret_cast<falx::image::printf_ring*>(launch.printf_ring)->counters.failed;
    });
    sycl::event failing = q.single_task([=] { assert(*number == 1); });
    EXPECT_TRUE(throws(sycl::errc::kernel, "failed in 1 work-item", [&] { failing.wait(); }));
    increment(q, number);
    q.wait_and_throw();
  });
}

/// Stands for a library such as rocBLAS, which works in the stream that it is given and on the current GPU.
void library_fill(HIPdeviceptr memory, int value, HIPstream stream) {
  int current = -1;
  hipGetDevice(&current);
  EXPECT_EQ(current, hipGetStreamDeviceId(stream));
  EXPECT_EQ(hipMemsetD32Async(memory, value, 1, stream), hipSuccess);
}

TEST(hip, a_library_shares_a_queue_in_every_spelling) {
  EXPECT_ON_CARDS("gfx90a,gfx90a", {
    constexpr auto hip = backend::hip;
    const sycl::device second = sycl::make_device<hip>(1);
    sycl::queue q(second, sycl::property::queue::in_order{});
    sycl::buffer<int> number(1);
    const auto expect_filled = [&](int value, const auto& submit) {
      q.submit([&](sycl::handler& h) {
        submit(h, [=, view = sycl::accessor(number, h)](const sycl::interop_handle& native) {
          EXPECT_EQ(native.get_native_device<hip>(), 1);
          library_fill(native.get_native_mem<hip>(view), value, native.get_native_queue<hip>());
        });
      });
      EXPECT_EQ(number.get_host_access()[0], value);
    };
    expect_filled(1, [](sycl::handler& h, auto call) { h.host_task(call); });
    expect_filled(2, [](sycl::handler& h, auto call) { h.ext_codeplay_enqueue_native_command(call); });
    expect_filled(3, [](sycl::handler& h, auto call) { h.AdaptiveCpp_enqueue_custom_operation(call); });
    expect_filled(4, [](sycl::handler& h, auto call) { h.hipSYCL_enqueue_custom_operation(call); });
    int* shared = shared_zero(q);
    const auto fill_shared = [=](sycl::interop_handle& native) {
      library_fill(shared, 5, native.get_native_queue<hip>());
    };
    q.hipSYCL_enqueue_custom_operation(fill_shared, q.fill(shared, 9, 1)).wait();
    EXPECT_EQ(*shared, 5);
    EXPECT_EQ(hipGetStreamDeviceId(sycl::get_native<backend::ext_oneapi_hip>(q)), sycl::get_native<hip>(second));
    EXPECT_TRUE(throws(sycl::errc::backend_mismatch, "hip", [&] { sycl::get_native<backend::cuda>(q); }));
  });
}

TEST(hip, works_in_the_users_streams_and_in_the_null_stream) {
  EXPECT_ON_CARDS("gfx90a,gfx90a", {
    constexpr auto hip = backend::hip;
    const sycl::device second = sycl::make_device<hip>(1);
    const sycl::context context = sycl::make_context<hip>(sycl::get_native<hip>(sycl::context(second)));
    EXPECT_THAT(context.get_devices(), testing::ElementsAre(second));
    HIPstream own = nullptr;
    hipStreamCreateWithFlags(&own, hipStreamNonBlocking);
    for (HIPstream stream : {own, HIPstream{}}) {
      sycl::queue q = sycl::make_queue<hip>(stream, context);
      int* number = shared_zero(q);
      increment(q, number);
      q.AdaptiveCpp_enqueue_custom_operation([=](sycl::interop_handle& native) {
         EXPECT_EQ(native.get_native_queue<hip>(), stream);
         library_fill(number, 7, stream);
       }).wait();
      EXPECT_EQ(*number, 7);
      EXPECT_EQ(sycl::get_native<hip>(q), stream);
    }
    EXPECT_TRUE(throws(sycl::errc::invalid, "no device of the context",
                       [&] { sycl::make_queue<hip>(own, sycl::context(sycl::make_device<hip>(0))); }));
  });
}

TEST(hip, copies_and_fills_rectangles_between_two_cards) {
  EXPECT_ON_CARDS("gfx90a,gfx90a", {
    const std::vector<sycl::device> cards = sycl::platform().get_devices();
    sycl::queue first(cards.at(0));
    sycl::queue second(cards.at(1));
    EXPECT_TRUE(cards[0].ext_oneapi_can_access_peer(cards[1]));
    sycl::device(cards[0]).ext_oneapi_enable_peer_access(cards[1]);
    auto* here = sycl::malloc_device<double>(12, first);
    auto* there = sycl::malloc_device<double>(4, second);
    std::array<double, 4> back{};
    const sycl::event filled = first.ext_oneapi_fill2d(here, 4, 1.5, 2, 3);
    second.copy(there, back.data(), 4, second.ext_oneapi_copy2d(here + 4, 4, there, 2, 2, 2, filled)).wait();
    EXPECT_THAT(back, testing::Each(1.5));
  });
}

} // namespace

// One thread is stuck in the driver's compile or copy, and another must get on with its work. The stand-in driver lets
// the first go only once the second has returned, so a lock that both need makes the scenario hang until its alarm.

#include "cuda/stand_in/stand_in.hpp"
#include "hip/stand_in/stand_in.hpp"
#include "scenario.hpp"

namespace {

sycl::ext::oneapi::experimental::device_global<int> slow_global;
sycl::ext::oneapi::experimental::device_global<int> other_global;

struct driver {
  backend which;
  const char* load;
  const char* copy;
  void (*hold_next_call)(const std::string& name);
  void (*wait_until_held)();
  void (*release_call)();
};

const driver cuda{backend::cuda,
                  "cuModuleLoadDataEx",
                  "cuMemcpyAsync",
                  stand_in_cuda::hold_next_call,
                  stand_in_cuda::wait_until_held,
                  stand_in_cuda::release_call};
const driver hip{backend::hip,
                 "hipModuleGetFunction",
                 "hipMemcpyAsync",
                 stand_in_hip::hold_next_call,
                 stand_in_hip::wait_until_held,
                 stand_in_hip::release_call};

struct stall {
  const char* name;
  /// The driver's call that blocks.
  const char* driver::* call;
  void (*slow_command)(sycl::queue& q, int* memory);
};

const stall stalls[] = {
    {"compile", &driver::load, [](sycl::queue& q, int* memory) { q.single_task([=] { *memory = 1; }); }},
    {"copy", &driver::copy, [](sycl::queue& q, int* memory) { q.copy(memory, memory + 1, 1); }},
    {"upload", &driver::copy, [](sycl::queue& q, int*) { q.single_task([] { slow_global.get() = 1; }); }},
};

/// Its parameters are the stall, the GPU that the other thread uses, and the driver.
using stalled_driver = testing::TestWithParam<std::tuple<stall, int, driver>>;

std::vector<sycl::device> two_gpus(backend which) {
  setenv("STAND_IN_HIP_GPUS", "gfx90a,gfx90a", 1);
  setenv("STAND_IN_HIP_MIB", "64", 1);
  setenv("STAND_IN_CUDA_GPUS", "2", 1);
  setenv("STAND_IN_CUDA_MIB", "64", 1);
  return queue_on(which).get_device().get_platform().get_devices();
}

void use_other_global(sycl::queue& q) {
  q.single_task([] { other_global.get() = 1; });
}

TEST_P(stalled_driver, delays_no_free_allocation_launch_or_wait_of_another_thread) {
  EXPECT_CLEAN_EXIT("^returned, 7 9", {
    // Under an emulator the first load is as slow as a cold cache's. The kernel would then be compiled in advance.
    setenv("FALX_DISABLE", "interim-code", 1);
    const stall& blocked = std::get<0>(GetParam());
    const driver& vendor = std::get<2>(GetParam());
    const std::vector<sycl::device> gpus = two_gpus(vendor.which);
    sycl::queue slow(gpus[0], sycl::property::queue::in_order{});
    sycl::queue other(gpus[std::get<1>(GetParam())], sycl::property::queue::in_order{});
    int* slow_memory = sycl::malloc_device<int>(2, slow);
    int* freed = sycl::malloc_device<int>(1, other);
    // This is more than the pool keeps, so freeing it waits for running work and then calls the driver.
    void* large = sycl::malloc_device(8 << 20, other);
    int* number = shared_zero(other);
    increment(other, number);
    use_other_global(other);
    other.wait();

    // The stalled stream has earlier work that is not known to have finished: some with an event, and some without.
    const sycl::event kept = slow.fill(slow_memory, 0, 2);
    sycl::buffer<int> written(1);
    slow.submit([&](sycl::handler& h) { h.fill(written.get_access(h), 9); });
    vendor.hold_next_call(vendor.*blocked.call);
    std::jthread stalled([&] { blocked.slow_command(slow, slow_memory); });
    vendor.wait_until_held();

    sycl::free(freed, other);
    sycl::free(sycl::malloc_device(4096, other), other);
    sycl::queue(other.get_device()).submit([&](sycl::handler& h) { written.get_access(h, sycl::read_only); }).wait();
    sycl::free(large, other);
    kept.wait();
    slow.khr_empty();
    increment(other, number);
    use_other_global(other);
    other.fill(number, 7, 1, kept);
    std::cerr << "returned, ";

    vendor.release_call();
    stalled.join();
    other.wait_and_throw();
    slow.wait_and_throw();
    std::cerr << *number << ' ' << written.get_host_access()[0];
  });
}

INSTANTIATE_TEST_SUITE_P(drivers, stalled_driver,
                         testing::Combine(testing::ValuesIn(stalls), testing::Values(0, 1), testing::Values(cuda, hip)),
                         [](const auto& each) {
                           return testing::PrintToString(std::get<2>(each.param).which) + "_" +
                                  std::get<0>(each.param).name +
                                  std::string(std::get<1>(each.param) == 0 ? "_on_this_gpu" : "_on_another_gpu");
                         });

TEST(stalled_stream, keeps_freed_memory_from_reuse_until_its_earlier_kernel_has_ended) {
  EXPECT_CLEAN_EXIT("^001", {
    sycl::queue slow = queue_on(backend::cuda);
    sycl::queue other = queue_on(backend::cuda);
    int* memory = sycl::malloc_device<int>(2, slow);
    int* used = sycl::malloc_device<int>(64, slow);
    stand_in_cuda::prolong_next_kernel();
    increment(slow, used);
    stand_in_cuda::hold_next_call("cuMemcpyAsync");
    std::jthread stalled([&] { slow.copy(memory, memory + 1, 1); });
    stand_in_cuda::wait_until_held();
    const auto report_reuse = [&] { std::cerr << (sycl::malloc_device<int>(64, other) == used); };

    sycl::free(used, other);
    report_reuse();
    stand_in_cuda::release_call();
    stalled.join();
    report_reuse();
    stand_in_cuda::end_kernel();
    report_reuse();
  });
}

} // namespace

// The OpenCL back end under the rules of Intel's GPU driver, which the stand-in has.

#include "scenario.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::size_t gibibyte = std::size_t{1} << 30;

/// Runs the scenario in a child, on that kind of platform, and returns the driver's log. It may use gtest's checks.
std::string log_of(const char* kind, const std::function<void()>& scenario) {
  const scratch_file log;
  EXPECT_CLEAN_EXIT("^right", {
    setenv("STAND_IN_OPENCL", kind, 1);
    setenv("STAND_IN_OPENCL_LOG", log.path.c_str(), 1);
    scenario();
    std::cerr << (testing::Test::HasFailure() ? "wrong" : "right");
  });
  return log.text();
}

std::vector<sycl::device> listed() { return queue_on(backend::opencl).get_device().get_platform().get_devices(); }

std::vector<sycl::device> tiles_of(const sycl::device& card) {
  return card.create_sub_devices<sycl::info::partition_property::partition_by_affinity_domain>(
      sycl::info::partition_affinity_domain::next_partitionable);
}

/// Hands numbers from each device's memory to the next one's. Each copy is given to the queue of the first device.
void pass_along(const std::vector<sycl::device>& devices, std::size_t count) {
  const sycl::context context(devices);
  sycl::queue first(context, devices.front(), sycl::property::queue::in_order{});
  std::vector<int> sent(count);
  std::iota(sent.begin(), sent.end(), 1);
  const int* previous = sent.data();
  for (const sycl::device& device : devices) {
    sycl::queue q(context, device);
    increment(q, shared_zero(q));
    int* const own = sycl::malloc_device<int>(count, q);
    first.copy(std::exchange(previous, own), own, count);
  }
  std::vector<int> received(count);
  first.copy(previous, received.data(), count).wait_and_throw();
  EXPECT_TRUE(received == sent);
}

TEST(intel_gpus, tiles_run_kernels_and_share_memory_with_their_card) {
  const std::string log = log_of("gpu", [] {
    const std::vector<sycl::device> tiles = tiles_of(listed().at(0));
    pass_along({tiles.at(0), tiles.at(1), listed().at(0)}, 100);
  });
  EXPECT_THAT(log, HasSubstr("clCreateCommandQueueWithProperties G0.1\n"));
  EXPECT_THAT(log, Not(HasSubstr("clHostMemAllocINTEL")));
}

TEST(intel_gpus, a_mask_can_make_tiles_the_root_devices) {
  const std::string log = log_of("gpu", [] {
    setenv("ONEAPI_DEVICE_SELECTOR", "opencl:*.*", 1);
    ASSERT_EQ(listed().size(), 4U);
    pass_along(listed(), 100);
  });
  EXPECT_THAT(log, HasSubstr("clCreateCommandQueueWithProperties G1.1\n"));
}

TEST(intel_gpus, the_flat_hierarchy_lists_each_tile_and_copies_directly_within_a_card) {
  const std::string log = log_of("gpu", [] {
    setenv("ZE_FLAT_DEVICE_HIERARCHY", "FLAT", 1);
    ASSERT_EQ(listed().size(), 4U);
    pass_along({listed()[2], listed()[3]}, 100);
  });
  EXPECT_THAT(log, HasSubstr("clCreateContext G0.0 G0.1 G1.0 G1.1\n"));
  EXPECT_THAT(log, Not(HasSubstr("clHostMemAllocINTEL")));
}

TEST(intel_gpus, the_drivers_mask_may_leave_one_tile) {
  const std::string log = log_of("gpu", [] {
    setenv("ZE_AFFINITY_MASK", "1.1", 1);
    pass_along(listed(), 100);
  });
  EXPECT_THAT(log, HasSubstr("clCreateContext G1.1\n"));
}

TEST(intel_gpus, copies_between_cards_pass_through_the_host_and_none_reads_its_source_early) {
  const std::string log =
      log_of("gpu", [] { pass_along({listed().at(0), listed().at(1), tiles_of(listed()[1]).at(0)}, 4500001); });
  EXPECT_THAT(log, HasSubstr("clEnqueueMarkerWithWaitList\nclFlush\nclEnqueueBarrierWithWaitList\n"
                             "clEnqueueMarkerWithWaitList\nclEnqueueMemcpyINTEL G1\n"));
  EXPECT_THAT(log, Not(HasSubstr("early")));
}

TEST(intel_gpus, an_allocation_may_pass_4_gib_but_not_the_devices_memory) {
  const std::string log = log_of("laptop", [] {
    sycl::queue q = queue_on(backend::opencl);
    EXPECT_EQ(q.get_device().get_info<sycl::info::device::max_mem_alloc_size>(), 8 * gibibyte);
    for (const auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::host, sycl::usm::alloc::shared}) {
      void* const memory = sycl::malloc(4 * gibibyte + 1, q, kind);
      EXPECT_NE(memory, nullptr);
      increment(q, static_cast<int*>(memory));
      sycl::free(memory, q);
    }
    EXPECT_EQ(sycl::malloc_device(8 * gibibyte + 1, q), nullptr);
  });
  EXPECT_THAT(log, HasSubstr("clBuildProgram -cl-intel-greater-than-4GB-buffer-required -igc_opts "));
  // Kernels get their pointers as numbers, so all three kinds of memory must be announced.
  EXPECT_THAT(log, testing::ContainsRegex("(clSetKernelExecInfo indirect\n){3}clEnqueueNDRangeKernel"));
}

void exchange(sycl::nd_item<1> item, int* numbers) {
  numbers[item.get_local_id(0)] = sycl::shift_group_left(item.get_sub_group(), numbers[item.get_local_id(0)]);
}

TEST(intel_gpus, a_driver_that_names_only_spirv_1_2_still_takes_shuffles) {
  const std::string log = log_of("laptop", [] {
    sycl::queue q = queue_on(backend::opencl);
    int* const numbers = sycl::malloc_device<int>(64, q);
    q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) { exchange(item, numbers); });
  });
  EXPECT_THAT(log, Not(HasSubstr("sub-groups of")));
  EXPECT_THAT(log, HasSubstr("clEnqueueNDRangeKernel"));
}

TEST(intel_gpus, a_kernel_that_fixes_its_work_group_gets_sub_groups_of_16) {
  const std::string log = log_of("gpu", [] {
    sycl::queue q = queue_on(backend::opencl);
    int* const numbers = sycl::malloc_device<int>(64, q);
    q.parallel_for(sycl::nd_range<1>(64, 64),
                   [=](sycl::nd_item<1> item) [[sycl::reqd_work_group_size(64)]] { exchange(item, numbers); });
  });
  EXPECT_THAT(log, HasSubstr(" sub-groups of 16\n"));
}

TEST(intel_gpus, only_a_launch_of_small_enough_groups_may_have_its_registers_doubled) {
  const std::string log = log_of("gpu", [] {
    sycl::queue q = queue_on(backend::opencl);
    for (const std::size_t items : {512, 1024, 256})
      q.parallel_for(sycl::nd_range<1>(items, items), [](sycl::nd_item<1>) {});
  });
  const std::string last_build = log.substr(log.rfind("clBuildProgram"));
  EXPECT_THAT(log, HasSubstr("-cl-intel-enable-auto-large-GRF-mode\n"));
  EXPECT_THAT(last_build, Not(HasSubstr("GRF")));
  EXPECT_THAT(last_build, testing::ContainsRegex("clEnqueueNDRangeKernel.*clEnqueueNDRangeKernel"));
}

} // namespace

// Native objects of OpenCL and CUDA, and work that crosses back ends.

#include "support/device_test.hpp"
#include "support/shared_library.hpp"
#include "support/throws.hpp"

#include <CL/cl.h>
#include <gmock/gmock.h>

extern "C" {
int cuCtxGetCurrent(CUctx_st**);
int cuCtxSetCurrent(CUctx_st*);
int cuEventSynchronize(CUevent_st*);
int cuMemsetD32Async(unsigned long long, unsigned, std::size_t, CUstream_st*);
int cuStreamCreate(CUstream_st**, unsigned);
int cuStreamDestroy_v2(CUstream_st*);
int cuStreamSynchronize(CUstream_st*);
}

// The drivers are opened at run time, so that the program starts on a machine that has neither.
#define CL(name) falx::support::shared_library("libOpenCL.so.1").require<decltype(&(name))>(#name)
#define CU(name) falx::support::shared_library("libcuda.so.1").require<decltype(&(name))>(#name)

#define REQUIRE_BACKEND(which)                                                                                         \
  if (q.get_backend() != (which)) GTEST_SKIP() << "this is for devices of the " #which " back end"

namespace {

using falx::test::throws;
using testing::Each;
constexpr auto cuda = sycl::backend::cuda;
constexpr auto opencl = sycl::backend::opencl;
constexpr std::size_t count = 1000;

sycl::event triple_and_add(sycl::queue& q, sycl::buffer<unsigned>& numbers, unsigned addend) {
  return q.submit([&](sycl::handler& cgh) {
    cgh.parallel_for(numbers.size(),
                     [=, all = sycl::accessor(numbers, cgh)](std::size_t i) { all[i] = all[i] * 3 + addend; });
  });
}

std::vector<unsigned> contents(sycl::buffer<unsigned>& numbers) {
  const sycl::host_accessor all(numbers, sycl::read_only);
  return {all.begin(), all.end()};
}

/// A kernel, then `fill(handle, accessor)`, which writes sevens to the first half, then another kernel.
template <typename Fill> void expect_native_work_between_kernels(sycl::queue& q, Fill fill) {
  std::vector<unsigned> expected(count, 1);
  sycl::buffer<unsigned> numbers(expected.cbegin(), expected.cend());
  triple_and_add(q, numbers, 1);
  q.submit([&](sycl::handler& cgh) {
    cgh.host_task([=, all = sycl::accessor(numbers, cgh)](const sycl::interop_handle& native) { fill(native, all); });
  });
  triple_and_add(q, numbers, 2);
  std::fill(expected.begin(), expected.end(), 4 * 3 + 2);
  std::fill_n(expected.begin(), count / 2, 7 * 3 + 2);
  EXPECT_EQ(contents(numbers), expected);
}

void expect_opencl_work_between_kernels(sycl::queue& q, cl_context context) {
  expect_native_work_between_kernels(q, [=](const sycl::interop_handle& native, const auto& all) {
    EXPECT_EQ(native.get_native_context<opencl>(), context);
    const unsigned seven = 7;
    EXPECT_EQ(CL(clEnqueueFillBuffer)(native.get_native_queue<opencl>(), native.get_native_mem<opencl>(all).at(0),
                                      &seven, sizeof seven, 0, count / 2 * sizeof seven, 0, nullptr, nullptr),
              CL_SUCCESS);
  });
}

void expect_cuda_work_between_kernels(sycl::queue& q) {
  expect_native_work_between_kernels(q, [](const sycl::interop_handle& native, const auto& all) {
    CUstream_st* stream = native.get_native_queue<cuda>();
    CUctx_st* current = nullptr;
    CU(cuCtxGetCurrent)(&current);
    EXPECT_EQ(current, native.get_native_context<cuda>());
    EXPECT_EQ(CU(cuMemsetD32Async)(native.get_native_mem<cuda>(all), 7, count / 2, stream), 0);
  });
}

DEVICE_TEST(back_ends, pass_one_buffer_through_a_kernel_on_every_device) {
  const std::vector<unsigned> ones(count, 1);
  sycl::buffer<unsigned> numbers(ones.begin(), ones.end());
  unsigned expected = 1;
  unsigned step = 0;
  for (const sycl::device& device : sycl::device::get_devices()) {
    for (sycl::queue next : {q, sycl::queue(device)}) {
      triple_and_add(next, numbers, ++step);
      expected = expected * 3 + step;
    }
  }
  EXPECT_THAT(contents(numbers), Each(expected));
}

DEVICE_TEST(back_ends, refuse_the_native_types_of_another) {
  const auto mismatch = sycl::errc::backend_mismatch;
  if (q.get_backend() != cuda) EXPECT_TRUE(throws(mismatch, "cuda", [&] { sycl::get_native<cuda>(q); }));
  if (q.get_backend() == opencl) return;
  EXPECT_TRUE(throws(mismatch, "opencl", [&] { sycl::get_native<opencl>(q.get_device()); }));
  EXPECT_TRUE(throws(mismatch, "opencl", [&] { sycl::make_queue<opencl>(nullptr, q.get_context()); }));
  EXPECT_TRUE(throws(mismatch, "opencl", [&] { sycl::opencl::has_extension(q.get_device(), "cl_khr_fp64"); }));
}

DEVICE_TEST(opencl_interop, gives_objects_with_a_reference_for_the_caller) {
  REQUIRE_BACKEND(opencl);
  const sycl::device device = q.get_device();
  EXPECT_EQ(sycl::make_device<opencl>(sycl::get_native<opencl>(device)), device);
  EXPECT_EQ(sycl::make_platform<opencl>(sycl::get_native<opencl>(device.get_platform())), device.get_platform());
  EXPECT_TRUE(throws(sycl::errc::invalid, "visible", [] { sycl::make_device<opencl>(nullptr); }));
  EXPECT_EQ(sycl::opencl::has_extension(device, "cl_khr_fp16"), device.has(sycl::aspect::fp16));

  // Each would be gone by the second round if the caller's release took Falx's own reference.
  sycl::buffer<unsigned> numbers(count);
  const sycl::event done = triple_and_add(q, numbers, 0);
  for (int round = 0; round < 3; ++round) {
    const std::vector<cl_event> events = sycl::get_native<opencl>(done);
    EXPECT_EQ(CL(clWaitForEvents)(events.size(), events.data()), CL_SUCCESS);
    EXPECT_EQ(CL(clReleaseEvent)(events.at(0)), CL_SUCCESS);
    EXPECT_EQ(CL(clReleaseCommandQueue)(sycl::get_native<opencl>(q)), CL_SUCCESS);
    EXPECT_EQ(CL(clReleaseContext)(sycl::get_native<opencl>(q.get_context())), CL_SUCCESS);
  }
  cl_context context = sycl::get_native<opencl>(q.get_context());
  expect_opencl_work_between_kernels(q, context);
  CL(clReleaseContext)(context);
}

DEVICE_TEST(opencl_interop, works_in_the_users_context_and_queue_after_their_release) {
  REQUIRE_BACKEND(opencl);
  cl_device_id device = sycl::get_native<opencl>(q.get_device());
  cl_context own = CL(clCreateContext)(nullptr, 1, &device, nullptr, nullptr, nullptr);
  if (!q.get_device().is_cpu()) {
    EXPECT_TRUE(throws(sycl::errc::invalid, "get_native", [&] { sycl::make_context<opencl>(own); }));
    CL(clReleaseContext)(std::exchange(own, sycl::get_native<opencl>(q.get_context())));
  }
  const sycl::context context = sycl::make_context<opencl>(own);
  CL(clReleaseContext)(own);
  sycl::queue made_by_falx(context, q.get_device());
  expect_opencl_work_between_kernels(made_by_falx, own);

  cl_command_queue native = CL(clCreateCommandQueueWithProperties)(own, device, nullptr, nullptr);
  sycl::queue adopted = sycl::make_queue<opencl>(native, context);
  CL(clReleaseCommandQueue)(native);
  EXPECT_EQ(adopted.get_device(), q.get_device());
  EXPECT_EQ(sycl::get_native<opencl>(adopted), native);
  CL(clReleaseCommandQueue)(native);
  expect_opencl_work_between_kernels(adopted, own);
}

DEVICE_TEST(cuda_interop, gives_its_own_objects_and_works_in_the_users_streams) {
  REQUIRE_BACKEND(cuda);
  EXPECT_EQ(sycl::make_device<cuda>(sycl::get_native<cuda>(q.get_device())), q.get_device());
  EXPECT_TRUE(throws(sycl::errc::invalid, "visible", [] { sycl::make_device<cuda>(-1); }));
  sycl::buffer<unsigned> numbers(count);
  EXPECT_EQ(CU(cuEventSynchronize)(sycl::get_native<cuda>(triple_and_add(q, numbers, 0))), 0);
  EXPECT_EQ(CU(cuStreamSynchronize)(sycl::get_native<cuda>(q)), 0);
  expect_cuda_work_between_kernels(q);

  CUctx_st* primary = sycl::get_native<cuda>(sycl::context(q.get_device()));
  const sycl::context context = sycl::make_context<cuda>(primary);
  EXPECT_EQ(context.get_devices(), std::vector{q.get_device()});
  CU(cuCtxSetCurrent)(primary);
  CUstream_st* stream = nullptr;
  ASSERT_EQ(CU(cuStreamCreate)(&stream, 0), 0);
  for (CUstream_st* native : {stream, static_cast<CUstream_st*>(nullptr)}) {
    sycl::queue adopted = sycl::make_queue<cuda>(native, context);
    if (native != nullptr) EXPECT_EQ(sycl::get_native<cuda>(adopted), native);
    expect_cuda_work_between_kernels(adopted);
  }
  CU(cuStreamDestroy_v2)(stream);
}

} // namespace

// Native objects of OpenCL, CUDA and HIP, and work that crosses back ends.

#include "support/device_test.hpp"
#include "support/shared_library.hpp"
#include "support/throws.hpp"

#include <gmock/gmock.h>
#include <sycl/backend/cuda.hpp>
#include <sycl/backend/opencl.hpp>

static_assert(SYCL_BACKEND_CUDA == 1 && SYCL_BACKEND_OPENCL == 1);

extern "C" {
int cuCtxGetCurrent(CUctx_st**);
int cuCtxSetCurrent(CUctx_st*);
int cuEventSynchronize(CUevent_st*);
int cuEventCreate(CUevent_st**, unsigned);
int cuEventDestroy_v2(CUevent_st*);
int cuEventRecord(CUevent_st*, CUstream_st*);
int cuModuleGetFunction(CUfunc_st**, CUmod_st*, const char*);
int cuModuleLoadData(CUmod_st**, const void*);
int cuModuleUnload(CUmod_st*);
int cuMemsetD32Async(unsigned long long, unsigned, std::size_t, CUstream_st*);
int cuStreamBeginCaptureToGraph(CUstream_st*, CUgraph_st*, const void*, const void*, std::size_t, unsigned);
int cuStreamEndCapture(CUstream_st*, CUgraph_st**);
int cuStreamCreate(CUstream_st**, unsigned);
int cuStreamDestroy_v2(CUstream_st*);
int cuStreamSynchronize(CUstream_st*);
int hipEventSynchronize(ihipEvent_t*);
int hipMemsetD32Async(void*, int, std::size_t, ihipStream_t*);
int hipStreamCreateWithFlags(ihipStream_t**, unsigned);
int hipStreamDestroy(ihipStream_t*);
}

// The drivers are opened at run time, so that the program starts on a machine that has none.
#define CL(name) falx::support::shared_library("libOpenCL.so.1").require<decltype(&(name))>(#name)
#define CU(name) falx::support::shared_library("libcuda.so.1").require<decltype(&(name))>(#name)
#define HIP(name) hip_library(q).require<decltype(&(name))>(#name)

#define REQUIRE_BACKEND(which)                                                                                         \
  if (q.get_backend() != (which)) GTEST_SKIP() << "this is for devices of the " #which " back end"

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
using falx::test::throws;
using testing::Each;
constexpr auto cuda = sycl::backend::cuda;
constexpr auto hip = sycl::backend::hip;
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
/// It does so with a host task and with a native command, each of them both submitted and recorded to a graph.
template <typename Fill> void expect_native_work_between_kernels(sycl::queue& q, Fill fill) {
  for (const auto [as_command, recorded] : {std::pair{false, false}, {true, false}, {false, true}, {true, true}}) {
    std::vector<unsigned> expected(count, 1);
    sycl::buffer<unsigned> numbers(expected.cbegin(), expected.cend());
    syclex::command_graph graph(q, syclex::property::graph::assume_buffer_outlives_graph{});
    if (recorded) graph.begin_recording(q);
    triple_and_add(q, numbers, 1);
    q.submit([&](sycl::handler& cgh) {
      const auto function = [=, all = sycl::accessor(numbers, cgh)](sycl::interop_handle& native) {
        fill(native, all);
      };
      as_command ? cgh.ext_codeplay_enqueue_native_command(function) : cgh.host_task(function);
    });
    triple_and_add(q, numbers, 2);
    graph.end_recording();
    q.ext_oneapi_graph(graph.finalize());
    std::fill(expected.begin(), expected.end(), 4 * 3 + 2);
    std::fill_n(expected.begin(), count / 2, 7 * 3 + 2);
    EXPECT_EQ(contents(numbers), expected)
        << (as_command ? "native command" : "host task") << (recorded ? " in a graph" : "");
  }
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

/// The version that Falx has loaded, which a driver version such as "HIP 6.3" names.
falx::support::shared_library hip_library(const sycl::queue& q) {
  const int major = std::stoi(q.get_device().get_info<sycl::info::device::driver_version>().substr(4));
  return falx::support::shared_library(("libamdhip64.so." + std::to_string(major)).c_str());
}

void expect_hip_work_between_kernels(sycl::queue& q) {
  expect_native_work_between_kernels(
      q, [fill = HIP(hipMemsetD32Async)](const sycl::interop_handle& native, const auto& all) {
        EXPECT_EQ(fill(native.get_native_mem<hip>(all), 7, count / 2, native.get_native_queue<hip>()), 0);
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

DEVICE_TEST(opencl_interop, takes_sub_devices_whoever_made_them) {
  REQUIRE_BACKEND(opencl);
  namespace info = sycl::info;
  const sycl::device whole = q.get_device();
  if (std::ranges::count(whole.get_info<info::device::partition_properties>(),
                         info::partition_property::partition_equally) == 0)
    GTEST_SKIP() << "the device does not split";
  const sycl::device ours = whole.create_sub_devices<info::partition_property::partition_equally>(1).back();
  EXPECT_EQ(sycl::make_device<opencl>(sycl::get_native<opencl>(ours)), ours);

  const cl_device_partition_property how[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  std::vector<cl_device_id> made(whole.get_info<info::device::max_compute_units>());
  ASSERT_EQ(CL(clCreateSubDevices)(sycl::get_native<opencl>(whole), how, made.size(), made.data(), nullptr),
            CL_SUCCESS);
  const sycl::device theirs = sycl::make_device<opencl>(made[0]);
  EXPECT_EQ(sycl::make_device<opencl>(made[0]), theirs);
  for (cl_device_id each : made) CL(clReleaseDevice)(each);
  EXPECT_EQ(theirs.get_info<info::device::parent_device>(), whole);
  EXPECT_EQ(theirs.get_info<info::device::partition_type_property>(), info::partition_property::partition_equally);
  EXPECT_EQ(theirs.get_info<info::device::max_compute_units>(), 1U);

  sycl::queue on_theirs(theirs);
  std::vector<unsigned> values(count, 2);
  {
    sycl::buffer<unsigned> numbers(values);
    triple_and_add(on_theirs, numbers, 1);
  }
  EXPECT_THAT(values, Each(7));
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

DEVICE_TEST(hip_interop, gives_its_own_objects_and_works_in_the_users_streams) {
  REQUIRE_BACKEND(hip);
  EXPECT_EQ(sycl::make_device<hip>(sycl::get_native<hip>(q.get_device())), q.get_device());
  sycl::buffer<unsigned> numbers(count);
  EXPECT_EQ(HIP(hipEventSynchronize)(sycl::get_native<hip>(triple_and_add(q, numbers, 0))), 0);
  expect_hip_work_between_kernels(q);

  // Asking for the context makes its GPU the current one, on which the stream is then created.
  const sycl::context context = sycl::make_context<hip>(sycl::get_native<hip>(sycl::context(q.get_device())));
  ihipStream_t* stream = nullptr;
  ASSERT_EQ(HIP(hipStreamCreateWithFlags)(&stream, 1), 0);
  for (ihipStream_t* native : {stream, static_cast<ihipStream_t*>(nullptr)}) {
    sycl::queue adopted = sycl::make_queue<hip>(native, context);
    EXPECT_EQ(sycl::get_native<hip>(adopted), native);
    expect_hip_work_between_kernels(adopted);
  }
  HIP(hipStreamDestroy)(stream);
}

DEVICE_TEST(native_command, is_itself_the_work_on_the_cpu) {
  REQUIRE_BACKEND(sycl::backend::host);
  expect_native_work_between_kernels(
      q, [](const sycl::interop_handle& /*native*/, const auto& all) { std::fill_n(all.begin(), count / 2, 7); });
}

DEVICE_TEST(native_command, runs_once_behind_a_host_accessor_and_reports_its_exception) {
  int errors = 0;
  sycl::queue own(q.get_context(), q.get_device(), [&](const sycl::exception_list& list) { errors += list.size(); });
  std::atomic<int> calls = 0;
  sycl::buffer<unsigned> numbers(count);
  {
    const sycl::host_accessor holding(numbers);
    own.submit([&](sycl::handler& cgh) {
      cgh.ext_codeplay_enqueue_native_command([&calls, own, all = sycl::accessor(numbers, cgh)](sycl::interop_handle) {
        ++calls;
        throw std::runtime_error("from a native command");
      });
    });
    EXPECT_EQ(calls, 0);
  }
  own.wait_and_throw();
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(errors, 1);
}

DEVICE_TEST(native_command, is_called_once_for_a_cuda_graph_and_otherwise_at_each_replay) {
  const bool has_graphs = q.get_backend() == cuda;
  auto numbers = falx::test::make_shared_vector<unsigned>(q, count);
  int calls = 0;
  syclex::command_graph graph(q);
  graph.add([&](sycl::handler& cgh) {
    cgh.ext_codeplay_enqueue_native_command([&](sycl::interop_handle& native) {
      ++calls;
      EXPECT_EQ(native.ext_codeplay_has_graph(), has_graphs);
      if (q.get_backend() == opencl)
        EXPECT_TRUE(
            throws(sycl::errc::invalid, "native queue", [&] { native.ext_codeplay_get_native_graph<opencl>(); }));
      if (!has_graphs) return;
      CUstream_st* stream = native.get_native_queue<cuda>();
      EXPECT_EQ(sycl::get_native<cuda>(q), stream);
      CUgraph_st* own = native.ext_codeplay_get_native_graph<cuda>();
      EXPECT_EQ(CU(cuStreamBeginCaptureToGraph)(stream, own, nullptr, nullptr, 0, 0), 0);
      CU(cuMemsetD32Async)(reinterpret_cast<std::uintptr_t>(numbers.data()), 7, count, stream);
      EXPECT_EQ(CU(cuStreamEndCapture)(stream, &own), 0);
    });
  });
  const auto executable = graph.finalize();
  EXPECT_THAT(numbers, Each(0));
  q.ext_oneapi_graph(executable);
  q.ext_oneapi_graph(executable).wait();
  EXPECT_EQ(calls, has_graphs ? 1 : 2);
  EXPECT_THAT(numbers, Each(has_graphs ? 7 : 0));
}

/// Expects `kernel` to be `out[i] = in[i ^ 1] * factor`, through local memory, with its parameters in this order.
void expect_swapping_kernel(sycl::queue& q, const sycl::kernel& kernel) {
  auto in = falx::test::make_shared_vector<unsigned>(q, count);
  std::iota(in.begin(), in.end(), 0);
  sycl::buffer<unsigned> numbers(count);
  const auto launch = [&](auto factor, std::size_t group_size) {
    q.submit([&](sycl::handler& cgh) {
      cgh.set_args(sycl::accessor(numbers, cgh), in.data(), sycl::local_accessor<unsigned>(group_size, cgh), factor);
      cgh.parallel_for(sycl::nd_range<1>(count, group_size), kernel);
    });
  };
  launch(5U, 10);
  triple_and_add(q, numbers, 1);
  std::vector<unsigned> expected(count);
  for (unsigned i = 0; i < count; ++i) expected[i] = (i ^ 1) * 15 + 1;
  EXPECT_EQ(contents(numbers), expected);
  EXPECT_TRUE(throws(sycl::errc::nd_range, "multiple", [&] { launch(5U, 12); }));
  EXPECT_EQ(kernel.get_info<sycl::info::kernel::num_args>(), 4U);
  EXPECT_EQ(kernel.get_info<sycl::info::kernel::function_name>(), "swapped");
  EXPECT_GE(kernel.get_info<sycl::info::kernel_device_specific::work_group_size>(q.get_device()), 10U);
  EXPECT_TRUE(throws(sycl::errc::kernel_argument, "takes only 4",
                     [&] { q.submit([&](sycl::handler& cgh) { cgh.set_arg(4, 1), cgh.single_task(kernel); }); }));
  EXPECT_TRUE(throws(sycl::errc::kernel_argument, "argument 3", [&] { launch(5ULL, 10); }));
}

/// Expects `kernel` to be `out[y * width + x] = y`, where x is the axis that varies fastest.
void expect_row_kernel(sycl::queue& q, const sycl::kernel& kernel) {
  auto out = falx::test::make_shared_vector<unsigned>(q, 7 * 300, 99);
  sycl::ext::oneapi::experimental::parallel_for(q, sycl::range(7, 300), kernel, out.data());
  q.wait();
  for (unsigned i = 0; i < out.size(); ++i) ASSERT_EQ(out[i], i / 300) << i;

  auto other = falx::test::make_shared_vector<unsigned>(q, 3 * 20, 99);
  syclex::command_graph graph(q);
  syclex::dynamic_parameter target(graph, out.data());
  syclex::node launch =
      graph.add([&](sycl::handler& cgh) { syclex::parallel_for(cgh, sycl::range(7, 300), kernel, target); });
  auto executable = graph.finalize(syclex::property::graph::updatable{});
  target.update(other.data());
  launch.update_range(sycl::range(3, 20));
  executable.update(launch);
  q.ext_oneapi_graph(executable).wait();
  for (unsigned i = 0; i < other.size(); ++i) ASSERT_EQ(other[i], i / 20) << i;

  const sycl::nd_range<2> automatic({7, 300}, syclex::auto_range<2>());
  out.back() = 99;
  syclex::nd_launch(q, automatic, kernel, out.data());
  q.wait();
  EXPECT_EQ(out.back(), 6U);
  const syclex::launch_config synchronised{automatic, syclex::properties{syclex::use_root_sync}};
  EXPECT_TRUE(throws(sycl::errc::feature_not_supported, "root synchronisation",
                     [&] { syclex::nd_launch(q, synchronised, kernel, out.data()); }));
}

cl_program program_from(const sycl::context& owner, const char* source) {
  cl_context context = sycl::get_native<opencl>(owner);
  cl_program program = CL(clCreateProgramWithSource)(context, 1, &source, nullptr, nullptr);
  CL(clReleaseContext)(context);
  return program;
}

DEVICE_TEST(opencl_interop, launches_the_users_kernels) {
  REQUIRE_BACKEND(opencl);
  using enum sycl::bundle_state;
  const sycl::context context = q.get_context();
  cl_program program = program_from(context, R"(
    kernel void swapped(global uint* out, global const uint* in, local uint* tile, uint factor) {
      tile[get_local_id(0)] = in[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = tile[get_local_id(0) ^ 1] * factor;
    })");
  const auto bundle = sycl::build(sycl::make_kernel_bundle<opencl, input>(program, context));
  EXPECT_EQ(sycl::get_native<opencl>(bundle), std::vector{program});
  CL(clReleaseProgram)(program);
  EXPECT_TRUE(
      throws(sycl::errc::invalid, "already", [&] { sycl::make_kernel_bundle<opencl, object>(program, context); }));

  cl_kernel native = CL(clCreateKernel)(program, "swapped", nullptr);
  CL(clReleaseProgram)(program);
  {
    const sycl::kernel kernel = sycl::make_kernel<opencl>(native, context);
    EXPECT_EQ(sycl::opencl::get_reference_count(native), 2U);
    EXPECT_EQ(sycl::get_native<opencl>(kernel), native);
    EXPECT_EQ(sycl::opencl::get_reference_count(native), 3U);
    CL(clReleaseKernel)(native);
  }
  EXPECT_EQ(sycl::opencl::get_reference_count(native), 1U);
  const auto adopted = sycl::opencl::create_bundle(context, {q.get_device()}, std::vector{native});
  CL(clReleaseKernel)(native);
  expect_swapping_kernel(q, adopted.get_kernel(adopted.get_kernel_ids().at(0)));
}

DEVICE_TEST(opencl_interop, links_the_users_programs_and_reports_their_errors) {
  REQUIRE_BACKEND(opencl);
  using enum sycl::bundle_state;
  const sycl::context context = q.get_context();
  const std::vector parts{program_from(context, "uint row(void) { return get_global_id(1); }"),
                          program_from(context, R"(
    uint row(void);
    kernel void rows(global uint* out) { out[row() * get_global_size(0) + get_global_id(0)] = row(); })")};
  const auto bundle = sycl::opencl::create_bundle<executable>(context, {q.get_device()}, parts);
  for (cl_program each : parts) CL(clReleaseProgram)(each);
  expect_row_kernel(q, bundle.get_kernel(bundle.get_kernel_ids().at(0)));

  cl_program broken = program_from(context, "kernel void broken(void) { undeclared_name = 1; }");
  try {
    sycl::make_kernel_bundle<opencl, executable>(broken, context);
    ADD_FAILURE() << "it threw nothing";
  } catch (const sycl::exception& error) {
    EXPECT_EQ(error.code(), sycl::errc::invalid);
    EXPECT_THAT(error.what(), testing::HasSubstr("undeclared_name"));
    EXPECT_EQ(sycl::opencl::get_error_code(error), CL_BUILD_PROGRAM_FAILURE);
  }
  CL(clReleaseProgram)(broken);
  EXPECT_EQ(sycl::opencl::get_error_code(sycl::exception(sycl::errc::invalid)), CL_SUCCESS);
}

DEVICE_TEST(opencl_interop, copies_a_memory_object_in_after_its_event_and_back_at_the_end) {
  REQUIRE_BACKEND(opencl);
  cl_context context = sycl::get_native<opencl>(q.get_context());
  cl_command_queue queue = sycl::get_native<opencl>(q);
  cl_mem memory = CL(clCreateBuffer)(context, CL_MEM_READ_WRITE, count * sizeof(unsigned), nullptr, nullptr);
  cl_event ready = CL(clCreateUserEvent)(context, nullptr);
  std::vector<unsigned> values(count, 2);
  const auto read = [&](cl_mem from) {
    CL(clEnqueueReadBuffer)(queue, from, CL_TRUE, 0, count * sizeof(unsigned), values.data(), 0, nullptr, nullptr);
    return values;
  };
  cl_mem view = nullptr;
  {
    const sycl::event available = sycl::make_event<opencl>({ready}, q.get_context());
    EXPECT_EQ(sycl::get_native<opencl>(available), std::vector{ready});
    EXPECT_EQ(sycl::opencl::get_reference_count(ready), 3U);
    CL(clReleaseEvent)(ready);
    auto numbers = sycl::make_buffer<opencl, unsigned>(memory, q.get_context(), available);
    EXPECT_EQ(numbers.size(), count);
    const sycl::event tripled = triple_and_add(q, numbers, 1);
    CL(clEnqueueWriteBuffer)(queue, memory, CL_TRUE, 0, numbers.byte_size(), values.data(), 0, nullptr, nullptr);
    EXPECT_EQ(tripled.get_info<sycl::info::event::command_execution_status>(),
              sycl::info::event_command_status::submitted);
    CL(clSetUserEventStatus)(ready, CL_COMPLETE);
    view = sycl::get_native<opencl>(numbers).at(0);
    EXPECT_THAT(read(view), Each(7U));
    triple_and_add(q, numbers, 0);
  }
  EXPECT_THAT(read(memory), Each(21U));
  EXPECT_THAT(read(view), Each(21U));
  for (cl_mem each : {memory, view}) CL(clReleaseMemObject)(each);
  CL(clReleaseEvent)(ready);
  CL(clReleaseCommandQueue)(queue);
  CL(clReleaseContext)(context);
}

class own_kernel;

template <sycl::backend Which> void expect_same_module(const sycl::kernel& kernel, const auto& bundle) {
  const auto adopted = sycl::make_kernel<Which>(sycl::get_native<Which>(kernel), kernel.get_context());
  EXPECT_EQ(sycl::get_native<Which>(adopted.get_kernel_bundle()), sycl::get_native<Which>(bundle));
}

DEVICE_TEST(back_ends, give_the_native_code_of_a_sycl_kernel) {
  if (q.get_backend() == sycl::backend::host) GTEST_SKIP() << "the host device has no native objects";
  q.single_task<own_kernel>([] {});
  const auto bundle =
      sycl::get_kernel_bundle<own_kernel, sycl::bundle_state::executable>(q.get_context(), {q.get_device()});
  const sycl::kernel kernel = bundle.get_kernel<own_kernel>();
  if (q.get_backend() == cuda) return expect_same_module<cuda>(kernel, bundle);
  if (q.get_backend() == hip) return expect_same_module<hip>(kernel, bundle);
  cl_kernel native = sycl::get_native<opencl>(kernel);
  cl_program program = nullptr;
  CL(clGetKernelInfo)(native, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
  EXPECT_EQ(sycl::get_native<opencl>(bundle), std::vector{program});
  CL(clReleaseProgram)(program);
  CL(clReleaseKernel)(native);
}

DEVICE_TEST(cuda_interop, launches_the_users_kernels) {
  REQUIRE_BACKEND(cuda);
  constexpr const char* ptx = R"(
    .version 7.0
    .target sm_50
    .address_size 64
    .extern .shared .align 16 .b8 dynamic[];
    .visible .entry swapped(.param .u64 out, .param .u64 in, .param .u32 tile, .param .u32 factor) {
      .reg .b32 t, i, n, v, base, at;
      .reg .b64 p;
      mov.u32 t, %tid.x; mov.u32 i, %ctaid.x; mov.u32 n, %ntid.x; mad.lo.u32 i, i, n, t;
      ld.param.u32 at, [tile]; mov.u32 base, dynamic; add.u32 base, base, at;
      ld.param.u64 p, [in]; mad.wide.u32 p, i, 4, p; ld.u32 v, [p];
      mad.lo.u32 at, t, 4, base; st.shared.u32 [at], v;
      bar.sync 0;
      xor.b32 t, t, 1; mad.lo.u32 at, t, 4, base; ld.shared.u32 v, [at];
      ld.param.u32 n, [factor]; mul.lo.u32 v, v, n;
      ld.param.u64 p, [out]; mad.wide.u32 p, i, 4, p; st.u32 [p], v;
      ret;
    }
    .visible .entry rows(.param .u64 out) {
      .reg .b32 x, y, t, n, width;
      .reg .b64 p;
      mov.u32 t, %tid.y; mov.u32 y, %ctaid.y; mov.u32 n, %ntid.y; mad.lo.u32 y, y, n, t;
      mov.u32 t, %tid.x; mov.u32 x, %ctaid.x; mov.u32 n, %ntid.x; mad.lo.u32 x, x, n, t;
      mov.u32 width, %nctaid.x; mul.lo.u32 width, width, n; mad.lo.u32 x, y, width, x;
      ld.param.u64 p, [out]; mad.wide.u32 p, x, 4, p; st.u32 [p], y;
      ret;
    })";
  CU(cuCtxSetCurrent)(sycl::get_native<cuda>(sycl::context(q.get_device())));
  CUmod_st* module = nullptr;
  ASSERT_EQ(CU(cuModuleLoadData)(&module, ptx), 0);
  const auto named = [&](const char* name) {
    CUfunc_st* function = nullptr;
    CU(cuModuleGetFunction)(&function, module, name);
    return sycl::make_kernel<cuda>(function, q.get_context());
  };
  expect_swapping_kernel(q, named("swapped"));
  expect_row_kernel(q, named("rows"));
  const auto bundle = sycl::make_kernel_bundle<cuda, sycl::bundle_state::executable>(module, q.get_context());
  EXPECT_EQ(sycl::get_native<cuda>(bundle), std::vector{module});
  q.wait();
  CU(cuModuleUnload)(module);
}

DEVICE_TEST(cuda_interop, follows_the_users_event_that_writes_a_buffer) {
  REQUIRE_BACKEND(cuda);
  constexpr std::size_t many = 1 << 24;
  sycl::buffer<unsigned> numbers(many);
  triple_and_add(q, numbers, 0);
  const auto address = sycl::get_native<cuda>(numbers);
  CUstream_st* stream = nullptr;
  CUevent_st* written = nullptr;
  CU(cuStreamCreate)(&stream, 1);
  CU(cuEventCreate)(&written, 0);
  for (unsigned value = 1; value <= 100; ++value) CU(cuMemsetD32Async)(address, value, many, stream);
  CU(cuEventRecord)(written, stream);
  const sycl::event adopted = sycl::make_event<cuda>(written, q.get_context());
  EXPECT_EQ(sycl::get_native<cuda>(adopted), written);
  CU(cuEventDestroy_v2)(written);
  q.submit([&](sycl::handler& cgh) {
    cgh.depends_on(adopted);
    cgh.parallel_for(many, [all = sycl::accessor(numbers, cgh)](std::size_t i) { ++sycl::get_native<cuda>(all)[i]; });
  });
  EXPECT_EQ(std::ranges::count(contents(numbers), 101U), many);
  CU(cuStreamDestroy_v2)(stream);
}

} // namespace

#pragma once

// The ICD loader's library, what its failures mean, and owners for its handles.

#include "support/shared_library.hpp"

#include <CL/cl_ext.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

// clang-format off
/// The functions that listing devices needs. Every loader has them.
#define FALX_OPENCL_LISTING(X) X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)

/// The functions that running kernels needs, from OpenCL 2.1 and earlier. An older loader, such as some CUDA toolkits bring, lacks a few.
#define FALX_OPENCL_RUNNING(X)                                                                                         \
  X(clGetExtensionFunctionAddressForPlatform) X(clCreateSubDevices) X(clReleaseDevice)                                 \
  X(clCreateContext) X(clRetainContext) X(clReleaseContext)                                                            \
  X(clCreateCommandQueueWithProperties) X(clGetCommandQueueInfo) X(clRetainCommandQueue) X(clReleaseCommandQueue)      \
  X(clFlush) X(clFinish) X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList)                                \
  X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clSetEventCallback) X(clReleaseEvent)              \
  X(clCreateBuffer) X(clReleaseMemObject) X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill)      \
  X(clCreateProgramWithIL) X(clBuildProgram) X(clGetProgramBuildInfo) X(clReleaseProgram)                              \
  X(clCreateKernel) X(clGetKernelWorkGroupInfo) X(clGetKernelSubGroupInfo) X(clSetKernelArg) X(clSetKernelExecInfo)    \
  X(clEnqueueNDRangeKernel) X(clReleaseKernel)                                                                         \
  X(clRetainDevice) X(clRetainEvent) X(clGetContextInfo) X(clRetainMemObject) X(clRetainKernel) X(clRetainProgram)     \
  X(clGetMemObjectInfo) X(clSetMemObjectDestructorCallback) X(clEnqueueCopyBuffer) X(clSetKernelArgSVMPointer)         \
  X(clGetKernelInfo) X(clGetProgramInfo) X(clCompileProgram) X(clLinkProgram) X(clCreateKernelsInProgram)
// clang-format on

namespace falx::backends::opencl {

struct api {
  support::shared_library library{"libOpenCL.so.1"};
  FALX_OPENCL_LISTING(FALX_REQUIRED_SYMBOL)
  FALX_OPENCL_RUNNING(FALX_OPTIONAL_SYMBOL)

  /// Returns the first function that the loader lacks, or an empty text. If one is missing, no device is usable.
  std::string_view missing() const;
};

/// Loads the library when first called, and throws support::library_error if it cannot.
/// Throws a sycl::exception in a forked child, where no driver call is safe.
const api& driver();

/// Whether this process was forked from one that had loaded the library.
bool forked() noexcept;

std::string name_of(cl_int result);
/// The inverse of `name_of`. Returns `CL_SUCCESS` for any other text.
cl_int result_named(std::string_view name);

/// Throws the sycl::exception that suits a failed call.
[[noreturn]] void raise(cl_int result, std::string_view call);

inline void check(cl_int result, std::string_view call) {
  if (result != CL_SUCCESS) [[unlikely]]
    raise(result, call);
}

template <typename Handle, auto Release> struct releaser {
  void operator()(Handle handle) const noexcept {
    if (!forked()) (driver().*Release)(handle);
  }
};

template <typename Handle, auto Release>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser<Handle, Release>>;

using owned_buffer = owned<cl_mem, &api::clReleaseMemObject>;
using owned_context = owned<cl_context, &api::clReleaseContext>;
using owned_device = owned<cl_device_id, &api::clReleaseDevice>;
using owned_event = owned<cl_event, &api::clReleaseEvent>;
using owned_kernel = owned<cl_kernel, &api::clReleaseKernel>;
using owned_program = owned<cl_program, &api::clReleaseProgram>;
using owned_queue = owned<cl_command_queue, &api::clReleaseCommandQueue>;

/// Calls a function that returns a handle, and whose last parameter receives the error code.
template <typename Function, typename... Arguments>
auto create(Function function, std::string_view call, Arguments... arguments) {
  cl_int result = CL_SUCCESS;
  const auto handle = function(arguments..., &result);
  check(result, call);
  return handle;
}

} // namespace falx::backends::opencl

/// Each calls the driver, and throws if it fails.
#define FALX_OPENCL(name, ...)                                                                                         \
  ::falx::backends::opencl::check(::falx::backends::opencl::driver().name(__VA_ARGS__), #name)
#define FALX_OPENCL_CREATE(name, ...)                                                                                  \
  ::falx::backends::opencl::create(::falx::backends::opencl::driver().name, #name, __VA_ARGS__)

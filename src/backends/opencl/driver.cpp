#include "backends/opencl/driver.hpp"

#include "errors/fail.hpp"

#include <pthread.h>

#include <charconv>

// clang-format off
#define FALX_OPENCL_RESULTS(X)                                                                                         \
  X(DEVICE_NOT_FOUND, runtime) X(DEVICE_NOT_AVAILABLE, runtime) X(COMPILER_NOT_AVAILABLE, build)                       \
  X(MEM_OBJECT_ALLOCATION_FAILURE, memory_allocation) X(OUT_OF_RESOURCES, runtime)                                     \
  X(OUT_OF_HOST_MEMORY, memory_allocation) X(PROFILING_INFO_NOT_AVAILABLE, profiling) X(MEM_COPY_OVERLAP, invalid)     \
  X(BUILD_PROGRAM_FAILURE, build) X(COMPILE_PROGRAM_FAILURE, build) X(LINK_PROGRAM_FAILURE, build)                     \
  X(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, runtime) X(DEVICE_PARTITION_FAILED, invalid)                            \
  X(INVALID_VALUE, invalid) X(INVALID_PLATFORM, platform) X(INVALID_DEVICE, invalid) X(INVALID_CONTEXT, invalid)       \
  X(INVALID_QUEUE_PROPERTIES, invalid) X(INVALID_COMMAND_QUEUE, invalid) X(INVALID_MEM_OBJECT, invalid)                \
  X(INVALID_BINARY, build) X(INVALID_BUILD_OPTIONS, build) X(INVALID_PROGRAM, build)                                   \
  X(INVALID_PROGRAM_EXECUTABLE, build) X(INVALID_KERNEL_NAME, build) X(INVALID_KERNEL_DEFINITION, build)               \
  X(INVALID_KERNEL, kernel) X(INVALID_ARG_INDEX, kernel_argument) X(INVALID_ARG_VALUE, kernel_argument)                \
  X(INVALID_ARG_SIZE, kernel_argument) X(INVALID_KERNEL_ARGS, kernel_argument) X(INVALID_WORK_DIMENSION, nd_range)     \
  X(INVALID_WORK_GROUP_SIZE, nd_range) X(INVALID_WORK_ITEM_SIZE, nd_range) X(INVALID_GLOBAL_WORK_SIZE, nd_range)       \
  X(INVALID_EVENT_WAIT_LIST, event) X(INVALID_EVENT, event) X(INVALID_OPERATION, runtime)                              \
  X(INVALID_BUFFER_SIZE, memory_allocation) X(INVALID_PROPERTY, invalid) X(INVALID_DEVICE_PARTITION_COUNT, invalid)    \
  X(PLATFORM_NOT_FOUND_KHR, platform)
// clang-format on

namespace falx::backends::opencl {
namespace {

bool is_forked_child = false;

sycl::errc code_of(cl_int result) {
  switch (result) {
#define FALX_CASE(name, code)                                                                                          \
  case CL_##name: return sycl::errc::code;
    FALX_OPENCL_RESULTS(FALX_CASE)
#undef FALX_CASE
  default: return sycl::errc::runtime;
  }
}

} // namespace

std::string_view api::missing() const {
#define FALX_LOOK(name)                                                                                                \
  if ((name) == nullptr) return #name;
  FALX_OPENCL_RUNNING(FALX_LOOK)
#undef FALX_LOOK
  return {};
}

const api& driver() {
  static const api table = [] {
    const api loaded;
    pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; });
    return loaded;
  }();
  if (is_forked_child) [[unlikely]]
    fail(sycl::errc::runtime,
         "OpenCL cannot be used after fork, since the parent had started it: fork before the first "
         "use of SYCL, call exec in the child, or use the host device there (FALX_DEVICE=host)");
  return table;
}

bool forked() noexcept { return is_forked_child; }

std::string name_of(cl_int result) {
  switch (result) {
#define FALX_CASE(name, code)                                                                                          \
  case CL_##name: return "CL_" #name;
    FALX_OPENCL_RESULTS(FALX_CASE)
#undef FALX_CASE
  default: return fmt::format("OpenCL error {}", result);
  }
}

cl_int result_named(std::string_view name) {
#define FALX_MATCH(known, code)                                                                                        \
  if (name == "CL_" #known) return CL_##known;
  FALX_OPENCL_RESULTS(FALX_MATCH)
#undef FALX_MATCH
  constexpr std::string_view lead = "OpenCL error ";
  cl_int result = CL_SUCCESS;
  if (name.starts_with(lead)) std::from_chars(name.data() + lead.size(), name.data() + name.size(), result);
  return result;
}

void raise(cl_int result, std::string_view call) { fail(code_of(result), "{} failed with {}", call, name_of(result)); }

} // namespace falx::backends::opencl

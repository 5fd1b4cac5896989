#include "backends/cuda/driver.hpp"

#include "errors/fail.hpp"

#include <pthread.h>

namespace falx::backends::cuda {
namespace {

/// Written only in a new child, which has one thread.
bool is_forked_child = false;

/// Says what a kernel did to cause this result. Returns an empty text for a result that no kernel causes.
std::string_view fault_of(CUresult result) {
  switch (result) {
  case CUDA_ERROR_ASSERT: return "failed an assertion (its text is on standard error)";
  case CUDA_ERROR_ILLEGAL_ADDRESS: return "used an address that the GPU cannot reach";
  case CUDA_ERROR_MISALIGNED_ADDRESS: return "used an address that is not aligned for its type";
  case CUDA_ERROR_INVALID_ADDRESS_SPACE: return "used a stray address, or an atomic operation on private memory";
  case CUDA_ERROR_HARDWARE_STACK_ERROR: return "overran its stack";
  case CUDA_ERROR_LAUNCH_TIMEOUT: return "ran for longer than a GPU that drives a display allows";
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED: return "trapped or faulted";
  default: return {};
  }
}

sycl::errc code_of(CUresult result) {
  switch (result) {
  case CUDA_ERROR_OUT_OF_MEMORY: return sycl::errc::memory_allocation;
  case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: return sycl::errc::nd_range;
  case CUDA_ERROR_INVALID_IMAGE:
  case CUDA_ERROR_INVALID_PTX:
  case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
  case CUDA_ERROR_NO_BINARY_FOR_GPU:
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return sycl::errc::build;
  default: return sycl::errc::runtime;
  }
}

std::string_view advice_for(CUresult result) {
  switch (result) {
  case CUDA_ERROR_DEVICE_UNAVAILABLE:
    return ". Another process may hold this GPU in exclusive mode: FALX_DEVICE=gpu:free takes an unclaimed one";
  case CUDA_ERROR_JIT_COMPILER_NOT_FOUND: return ". Install the driver's libnvidia-ptxjitcompiler.so.1";
  default: return {};
  }
}

} // namespace

const api& driver() {
  static const api table = [] {
    const api loaded;
    pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; });
    return loaded;
  }();
  return table;
}

bool forked() noexcept { return is_forked_child; }

std::string describe(CUresult result) {
  const char* name = nullptr;
  const char* text = nullptr;
  if (driver().cuGetErrorName(result, &name) != CUDA_SUCCESS ||
      driver().cuGetErrorString(result, &text) != CUDA_SUCCESS)
    return fmt::format("CUDA error {}", static_cast<unsigned>(result));
  return fmt::format("{} ({})", name, text);
}

unsigned attribute(CUdevice device, CUdevice_attribute which) {
  int value = 0;
  FALX_CUDA(cuDeviceGetAttribute, &value, which, device);
  return value;
}

void raise(CUresult result, std::string_view call, std::string_view details) {
  if (const std::string_view fault = fault_of(result); !fault.empty())
    fail(sycl::errc::kernel,
         "a kernel {}: {} reports {}. The driver allows this process no more work on that GPU. To find the line, build "
         "with -g and run under compute-sanitizer",
         fault, call, describe(result));
  fail(code_of(result), "{} failed with {}{}{}{}", call, describe(result), advice_for(result),
       details.empty() ? "" : ": ", details);
}

} // namespace falx::backends::cuda

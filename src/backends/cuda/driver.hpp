#pragma once

// The NVIDIA driver's library, and what its failures mean.

#include "backends/cuda/declarations.hpp"
#include "backends/cuda/installation.hpp"

#include <string>
#include <string_view>

namespace falx::backends::cuda {

struct api {
  support::shared_library library = open_driver();
#define FALX_MEMBER(name, ...) FALX_REQUIRED_SYMBOL(name)
  FALX_CUDA_FUNCTIONS(FALX_MEMBER)
#undef FALX_MEMBER
  FALX_OPTIONAL_SYMBOL(cuLaunchKernelEx)
  FALX_OPTIONAL_SYMBOL(cuModuleGetLoadingMode)
  FALX_OPTIONAL_SYMBOL(cuLibraryLoadData)
  FALX_OPTIONAL_SYMBOL(cuLibraryUnload)
  FALX_OPTIONAL_SYMBOL(cuLibraryGetKernel)
  FALX_OPTIONAL_SYMBOL(cuKernelGetFunction)
  FALX_OPTIONAL_SYMBOL(cuFuncGetName)
  FALX_OPTIONAL_SYMBOL(cuFuncGetParamInfo)
};

/// Loads the library when first called, and throws support::library_error if it cannot.
const api& driver();

/// Whether this process was forked from one that had loaded the driver. No driver call is safe then.
bool forked() noexcept;

/// The driver's name for the result, and its description.
std::string describe(CUresult result);

/// Throws the sycl::exception that suits a failed call.
[[noreturn]] void raise(CUresult result, std::string_view call, std::string_view details = {});

inline void check(CUresult result, std::string_view call) {
  if (result != CUDA_SUCCESS) [[unlikely]]
    raise(result, call);
}

unsigned attribute(CUdevice device, CUdevice_attribute which);

inline CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

} // namespace falx::backends::cuda

/// Calls the driver, and throws if it fails.
#define FALX_CUDA(name, ...) ::falx::backends::cuda::check(::falx::backends::cuda::driver().name(__VA_ARGS__), #name)

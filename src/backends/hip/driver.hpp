#pragma once

// ROCm's HIP library, and what its failures mean.

#include "backends/hip/declarations.hpp"
#include "support/shared_library.hpp"

#include <initializer_list>
#include <string>
#include <string_view>

namespace falx::backends::hip {

/// The machine has no driver for AMD GPUs, and the user has named no library.
struct no_kernel_driver : support::library_error {
  no_kernel_driver() : library_error("there is no /dev/kfd") {}
};

/// Opens the version that the process has loaded already, since streams cannot pass between two. Otherwise it opens the
/// newest that it finds under ROCM_PATH, else where the dynamic linker looks, else under /opt/rocm.
///
/// Without the kernel's driver it looks only under ROCM_PATH and LD_LIBRARY_PATH. A library that is merely installed
/// could give no GPU, and it brings an LLVM, which ends the process if an OpenCL driver shares it.
support::shared_library open_library();

struct api {
  support::shared_library library = open_library();
#define FALX_REQUIRED(result, name, ...) FALX_REQUIRED_SYMBOL(name)
#define FALX_OPTIONAL(result, name, ...) FALX_OPTIONAL_SYMBOL(name)
  FALX_HIP_FUNCTIONS(FALX_REQUIRED)
  FALX_HIP_FUNCTIONS_SINCE_5_2(FALX_OPTIONAL)
  FALX_HIP_FUNCTIONS_SINCE_5_5(FALX_OPTIONAL)
#undef FALX_OPTIONAL
#undef FALX_REQUIRED
  /// Each version has at least one of these.
  FALX_OPTIONAL_SYMBOL(hipGetDeviceProperties)
  FALX_OPTIONAL_SYMBOL(hipGetDevicePropertiesR0600)
};

/// Loads the library when first called, and throws support::library_error if it cannot.
const api& driver();

/// Whether this process was forked from one that had loaded the library. No call is safe then.
bool forked() noexcept;

/// Throws the sycl::exception that suits a failed call.
[[noreturn]] void raise(hipError_t result, std::string_view call, std::string_view details = {});

inline void check(hipError_t result, std::string_view call) {
  if (result != hipSuccess) [[unlikely]]
    raise(result, call);
}

/// Returns false for one of the `expected` results, and throws for any other failure. It clears an expected one,
/// because from ROCm 7 the program's next `hipGetLastError` would return it.
bool succeeded(hipError_t result, std::string_view call, std::initializer_list<hipError_t> expected);

} // namespace falx::backends::hip

/// Calls the library, and throws if it fails.
#define FALX_HIP(name, ...) ::falx::backends::hip::check(::falx::backends::hip::driver().name(__VA_ARGS__), #name)

#include "backends/hip/driver.hpp"

#include "backends/common/libraries.hpp"
#include "backends/common/system.hpp"
#include "errors/fail.hpp"
#include "selection/text.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace falx::backends::hip {
namespace {

constexpr const char* library_names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"};

/// Written only in a new child, which has one thread.
bool is_forked_child = false;

/// The second file is WSL's.
bool has_kernel_driver() { return exists("/dev/kfd") || exists("/dev/dxg"); }

/// The empty one stands for the dynamic linker's own search.
std::vector<std::string> library_folders() {
  std::vector<std::string> folders;
  if (const char* given = secure_getenv("ROCM_PATH"); given != nullptr && !selection::unquote(given).empty())
    for (const char* part : {"/lib/", "/lib64/"}) folders.push_back(std::string(selection::unquote(given)) + part);
  if (has_kernel_driver())
    folders.insert(folders.end(), {"", "/opt/rocm/lib/"});
  else if (const char* path = secure_getenv("LD_LIBRARY_PATH"))
    for (const std::string_view folder : selection::terms(path, ':')) folders.push_back(std::string(folder) + "/");
  return folders;
}

sycl::errc code_of(hipError_t result) {
  switch (result) {
  case hipErrorOutOfMemory: return sycl::errc::memory_allocation;
  case hipErrorInvalidConfiguration: return sycl::errc::nd_range;
  case hipErrorAssert:
  case hipErrorIllegalAddress:
  case hipErrorLaunchFailure: return sycl::errc::kernel;
  case hipErrorInvalidImage:
  case hipErrorInvalidKernelFile:
  case hipErrorNoBinaryForGpu:
  case hipErrorSharedObjectInitFailed: return sycl::errc::build;
  default: return sycl::errc::runtime;
  }
}

} // namespace

support::shared_library open_library() {
  for (const char* name : library_names)
    if (dlopen(name, RTLD_LAZY | RTLD_NOLOAD) != nullptr) return support::shared_library(name);
  for (const std::string& folder : library_folders())
    for (const char* name : library_names)
      if (const auto found = open_if_present(folder, name)) return *found;
  if (!has_kernel_driver()) throw no_kernel_driver();
  throw support::library_error(
      "libamdhip64.so.7, .6 or .5 is not under ROCM_PATH, on the library path or in /opt/rocm");
}

const api& driver() {
  static const api table = [] {
    const api loaded;
    if (loaded.hipGetDevicePropertiesR0600 == nullptr) loaded.library.require<void*>("hipGetDeviceProperties");
    pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; });
    return loaded;
  }();
  return table;
}

bool forked() noexcept { return is_forked_child; }

void raise(hipError_t result, std::string_view call, std::string_view details) {
  driver().hipGetLastError();
  fail(code_of(result), "{} failed with {}{}{}", call, driver().hipGetErrorName(result), details.empty() ? "" : ": ",
       details);
}

bool succeeded(hipError_t result, std::string_view call, std::initializer_list<hipError_t> expected) {
  if (result == hipSuccess) return true;
  if (std::ranges::count(expected, result) == 0) raise(result, call);
  driver().hipGetLastError();
  return false;
}

} // namespace falx::backends::hip

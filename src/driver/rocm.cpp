#include "driver/rocm.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>

#include <cstdlib>

namespace falx::driver {

std::vector<std::string> rocm_places(const std::string& own_prefix) {
  std::vector<std::string> places;
  for (const char* variable : {"HIP_DEVICE_LIB_PATH", "ROCM_PATH", "CONDA_PREFIX"})
    if (const char* value = std::getenv(variable)) places.emplace_back(value);
  places.insert(places.end(), {own_prefix, "/opt/rocm", "/usr"});
  return places;
}

std::string find_rocm_libraries(std::span<const std::string> places) {
  namespace fs = llvm::sys::fs;
  for (const llvm::StringRef place : places) {
    // The path must be absolute, because the link may need it in another working folder.
    llvm::SmallString<128> root;
    if (fs::real_path(place.trim(" \t\r\n\"'"), root, /*expand_tilde=*/true)) continue;
    for (const char* folder : {"", "/amdgcn/bitcode", "/lib/amdgcn/bitcode", "/lib64/amdgcn/bitcode",
                               "/lib/x86_64-linux-gnu/amdgcn/bitcode", "/lib/aarch64-linux-gnu/amdgcn/bitcode"})
      if (fs::exists(root + folder + "/ocml.bc")) return (root + folder).str();
  }
  return "";
}

} // namespace falx::driver

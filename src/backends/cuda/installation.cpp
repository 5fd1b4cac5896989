#include "backends/cuda/installation.hpp"

#include "backends/common/libraries.hpp"
#include "backends/common/system.hpp"

namespace falx::backends::cuda {

system_kind kind_of_system(const std::string& root) {
  if (exists(root + "/dev/dxg")) return system_kind::wsl;
  if (exists(root + "/dev/nvmap") || exists(root + "/etc/nv_tegra_release")) return system_kind::jetson;
  return system_kind::usual;
}

std::vector<std::string> driver_folders(const std::string& root) {
  const system_kind kind = kind_of_system(root);
  if (kind == system_kind::usual) return {};
  if (kind == system_kind::wsl) return {root + "/usr/lib/wsl/lib/"};
  // JetPack 7 may hold a library for each of its two kernel drivers.
  const char* const kernel_driver = exists(root + "/dev/nvgpu") ? "nvgpu/" : "openrm/";
  return {root + "/opt/nvidia/l4t-gpu-libs/" + kernel_driver, root + "/usr/lib/aarch64-linux-gnu/nvidia/",
          root + "/usr/lib/aarch64-linux-gnu/tegra/"};
}

support::shared_library open_driver(const std::string& root, const std::string& name) try {
  return support::shared_library(name.c_str());
} catch (const support::library_error&) {
  const std::vector<std::string> folders = driver_folders(root);
  const auto found = open_with_dependencies(folders, name);
  if (!found) throw;
  // The driver opens these later by their bare names, which finds them only if they are loaded already.
  for (const char* part : {"libdxcore.so", "libnvidia-ptxjitcompiler.so.1"}) open_with_dependencies(folders, part);
  return *found;
}

} // namespace falx::backends::cuda

#include "backends/cuda/diagnosis.hpp"

#include "backends/common/system.hpp"
#include "backends/pci.hpp"

#include <fmt/format.h>

#include <unistd.h>

namespace falx::backends::cuda {
namespace {

/// A Jetson has the last four, and with JetPack 6 or later some of the others too.
constexpr const char* device_files[] = {"/dev/nvidiactl",  "/dev/nvidia-uvm",      "/dev/nvidia[0-9]*",    "/dev/nvmap",
                                        "/dev/nvhost-gpu", "/dev/nvhost-ctrl-gpu", "/dev/nvgpu/igpu0/ctrl"};

constexpr const char* wsl_remedy =
    "install or update the NVIDIA driver in Windows, and install no Linux driver inside WSL, where it would hide that";
constexpr const char* jetson_remedy =
    "install JetPack's nvidia-l4t-cuda, or start the container with the GPU (docker run --runtime nvidia)";

std::string missing_library_remedy(const system_facts& system) {
  if (system.kind == system_kind::jetson) return jetson_remedy;
  if (system.module_loaded)
    return "install the driver's libcuda.so.1, or start the container with its GPUs (docker run --gpus all)";
  const std::string condition = system.card_present ? "" : "none is needed without an NVIDIA GPU; with one, ";
  if (system.kind == system_kind::wsl) return condition + wsl_remedy;
  return condition + "install the NVIDIA driver" + (system.card_present ? "; the CUDA toolkit is not needed" : "");
}

} // namespace

system_facts inspect_system(const std::string& root) {
  system_facts facts{.kind = kind_of_system(root)};
  facts.module_loaded = exists(root + "/proc/driver/nvidia/version");
  for (const char* pattern : device_files)
    for (const std::string& file : paths_matching(root + pattern)) {
      facts.device_files_exist = true;
      if (facts.forbidden_file.empty() && access(file.c_str(), R_OK | W_OK) != 0) facts.forbidden_file = file;
    }
  // WSL shows every vendor's GPU alike, but Windows supplies this library only for NVIDIA's.
  const bool is_in_windows = facts.kind == system_kind::wsl && exists(driver_folders(root).front() + "libcuda.so.1");
  facts.card_present = facts.device_files_exist || is_in_windows || facts.kind == system_kind::jetson ||
                       has_card_of(nvidia_vendor_id, root);
  return facts;
}

std::string newer_driver_remedy(system_kind kind) {
  if (kind == system_kind::jetson) return "install JetPack 6, or NVIDIA's CUDA upgrade package for JetPack 5";
  return fmt::format("install NVIDIA driver 515 (CUDA 11.7) or newer{}", kind == system_kind::wsl ? " in Windows" : "");
}

selection::driver_problem diagnose_library(std::string_view reason, const system_facts& system) {
  if (reason.find("undefined symbol") != std::string_view::npos)
    return {fmt::format("the NVIDIA driver is too old ({})", reason), newer_driver_remedy(system.kind),
            system.card_present};
  return {fmt::format("no NVIDIA driver ({})", reason), missing_library_remedy(system), system.card_present};
}

selection::driver_problem diagnose_start(CUresult result, std::string_view description, const system_facts& system) {
  const auto problem = [&](std::string_view what, std::string remedy, bool implies_hardware) {
    return selection::driver_problem{fmt::format("{}: {}", what, description), std::move(remedy),
                                     implies_hardware || system.card_present};
  };
  switch (result) {
  case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    return problem("driver mismatch, libcuda.so.1 and the kernel module are of different versions",
                   "reboot if the driver was just upgraded; otherwise reinstall it", true);
  case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
    return problem("driver mismatch, libcuda.so.1 is a compatibility library that does not support this GPU",
                   "take cuda/compat off the library path, or upgrade the driver", true);
  case CUDA_ERROR_STUB_LIBRARY:
    return problem("libcuda.so.1 is the CUDA toolkit's stub", "take the stubs folder out of LD_LIBRARY_PATH", false);
  case CUDA_ERROR_SYSTEM_NOT_READY:
    return problem("the GPUs are not ready", "start the nvidia-fabricmanager service", true);
  default: break;
  }
  if (!system.forbidden_file.empty())
    return problem(fmt::format("no permission to open {}", system.forbidden_file),
                   "join the group that owns that file (often video), or ask the job scheduler for a GPU", true);
  if (system.kind == system_kind::wsl)
    return problem("the NVIDIA driver reaches no GPU through WSL", wsl_remedy, false);
  if (system.kind == system_kind::jetson)
    return problem("the Jetson's driver did not start",
                   system.device_files_exist ? "see what dmesg says" : jetson_remedy, true);
  if (system.card_present && !system.module_loaded)
    return problem("the NVIDIA kernel module is not loaded", "run `modprobe nvidia` as root, or reboot", true);
  if (system.card_present && !system.device_files_exist)
    return problem("there are no /dev/nvidia* files",
                   "run nvidia-modprobe -u -c0, or start the container with its GPUs (docker run --gpus all)", true);
  if (result == CUDA_ERROR_NO_DEVICE)
    return problem("the NVIDIA driver finds no GPU", "if there is one, see what nvidia-smi says", false);
  return problem("the NVIDIA driver did not start", "see what nvidia-smi and dmesg say", false);
}

} // namespace falx::backends::cuda

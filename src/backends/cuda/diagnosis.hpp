#pragma once

// Why the driver gave no GPU, and what to do about it.

#include "backends/cuda/declarations.hpp"
#include "backends/cuda/installation.hpp"
#include "selection/machine.hpp"

#include <string_view>

namespace falx::backends::cuda {

/// What the operating system says of NVIDIA hardware, with no help from the driver's library.
struct system_facts {
  bool card_present = false;
  bool module_loaded = false;
  bool device_files_exist = false;
  std::string forbidden_file; ///< A device file that this process may not open; empty for none.
  system_kind kind = system_kind::usual;
};

/// `root` is the folder that holds sys/, proc/, dev/ and the rest.
system_facts inspect_system(const std::string& root);

/// Explains why libcuda.so.1 could not be loaded. `reason` is the dynamic linker's message.
selection::driver_problem diagnose_library(std::string_view reason, const system_facts& system);
/// Explains why cuInit failed. `description` is the driver's text for the result.
selection::driver_problem diagnose_start(CUresult result, std::string_view description, const system_facts& system);

std::string newer_driver_remedy(system_kind kind);

} // namespace falx::backends::cuda

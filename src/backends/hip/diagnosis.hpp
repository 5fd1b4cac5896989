#pragma once

// Why HIP gave no GPU, and what to do about it.

#include "backends/hip/masks.hpp"

#include <string_view>

namespace falx::backends::hip {

/// What the kernel's amdgpu driver says, with no help from ROCm.
struct system_facts {
  /// The GPUs that it offers for computing, as the `processor` of an `image::amdgcn_level`.
  std::vector<std::uint16_t> processors;
  bool kfd_exists = false;
  std::string forbidden_file; ///< A device file that ROCm needs and this process may not open; empty for none.
};

/// `root` is the folder that holds sys/ and dev/.
system_facts inspect_system(const std::string& root);

/// Explains a machine that has no /dev/kfd.
selection::driver_problem diagnose_missing_kfd(const system_facts& system);
/// Explains why libamdhip64 could not be loaded. `reason` is the dynamic linker's message.
selection::driver_problem diagnose_library(std::string_view reason, const system_facts& system);

/// A start of HIP that gave no GPU.
struct failed_start {
  std::string result;                     ///< HIP's name for it.
  bool card_on_bus = false;               ///< The PCI bus has a card of AMD's, which may have no driver.
  const char* version_override = nullptr; ///< The value of HSA_OVERRIDE_GFX_VERSION.
};

selection::driver_problem diagnose_start(const failed_start& start, const masks& given, const system_facts& system);

} // namespace falx::backends::hip

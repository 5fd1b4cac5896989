#pragma once

// The changes that fit a kernel's SPIR-V to one driver and one shape of launch.

#include <cstdint>
#include <string_view>
#include <vector>

namespace falx::backends::opencl {

struct module_fit {
  std::uint32_t sub_group_size = 0; ///< 0 leaves it to the driver.
  bool flat = false;                ///< These three are the values of `image::spirv_switch`es.
  bool float_atomics = false;
  bool pocl = false;
  bool keep_wrap_decorations = true;
};

/// Throws errc::build if the module is damaged.
std::vector<std::uint32_t> fit_module(std::string_view module, const module_fit& fit);

} // namespace falx::backends::opencl

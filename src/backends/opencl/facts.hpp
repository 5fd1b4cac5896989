#pragma once

// What the driver reports about a device.

#include "backends/backend.hpp"
#include "backends/opencl/driver.hpp"

namespace falx::backends::opencl {

/// The size of sub-group that Falx asks for where it does not leave the choice to the driver.
inline constexpr std::uint32_t usual_sub_group_size = 16;

struct device_facts {
  selection::device_description description;
  bool intel_usm = false; ///< If false, memory is SVM.
  /// A CPU whose kernels reach all of the process's memory, whichever context made it.
  bool shares_process_memory = false;
  bool has_sub_groups = false;
  bool can_require_sub_group_size = false;
  /// Where not 0, the size to ask for in kernels that name none, since the driver's own choice could be any number.
  std::uint32_t imposed_sub_group_size = 0;
  bool has_collectives = false; ///< Reductions and scans over work-groups and sub-groups.
  bool has_float_atomics = false;
  bool rounds_division_correctly = false; ///< Division and `sqrt` of floats, when the build asks for it.
  bool takes_wrap_decorations = false;
  bool is_pocl_cpu = false;
  bool is_intel_gpu = false;     ///< With Intel's own driver, compute-runtime.
  bool has_tiles = false;        ///< Such a GPU that splits, as in the driver's composite hierarchy.
  bool has_old_compiler = false; ///< Such a GPU whose driver names only SPIR-V 1.2, as Debian 12's does.
  /// The largest allocation that needs no flag. Intel's GPU driver takes larger ones if it is asked to.
  std::uint64_t usual_allocation_bytes = 0;
};

device_facts facts_of(cl_device_id device);

} // namespace falx::backends::opencl

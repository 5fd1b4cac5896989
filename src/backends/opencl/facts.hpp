#pragma once

// What the driver reports about a device.

#include "backends/backend.hpp"
#include "backends/opencl/driver.hpp"

namespace falx::backends::opencl {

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
};

device_facts facts_of(cl_device_id device);

} // namespace falx::backends::opencl

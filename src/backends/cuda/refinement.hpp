#pragma once

#include "backends/cuda/dependent_launch.hpp"
#include "backends/cuda/launch_constants.hpp"
#include "backends/cuda/module.hpp"
#include "backends/cuda/trial.hpp"

namespace falx::backends::cuda {

/// One version of a kernel, which the driver has loaded.
struct compiled_kernel {
  std::unique_ptr<module> owner;
  CUfunction function = nullptr;
  std::uint64_t max_threads = 0;
  unsigned register_limit = 0; ///< 0 for none. Large work-groups may need one.
  dependent_launch dependence = dependent_launch::none;
};

/// The versions that a specialisation has for one combination of arguments, and the trial that chooses among them and
/// the specialisation's own code.
struct refinement {
  bool suits(const launch_inputs& launch) const {
    const auto holds_block = [&](const compiled_kernel* code) {
      return code == nullptr || launch.shape.threads_per_block() <= code->max_threads;
    };
    return arguments.match(launch) && holds_block(refined) && holds_block(coarsened);
  }

  launch_constants arguments;
  // Each is null unless it is among the trial's entrants.
  const compiled_kernel* refined;
  const compiled_kernel* coarsened;
  std::unique_ptr<trial> contest;
};

} // namespace falx::backends::cuda

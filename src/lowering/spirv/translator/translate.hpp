#pragma once

#include "lowering/pipeline.hpp"
#include "lowering/spirv/outcome.hpp"
#include "lowering/target.hpp"

namespace falx::lowering::spirv {

struct translated {
  outcome facts;
  std::string bytes;
};

/// Makes a valid SPIR-V module of one kernel, or tells why not. It leaves the kernel's own module as it was, and may
/// end the process.
translated translate(const kernel& source, const options& settings, pass_runner& passes);

} // namespace falx::lowering::spirv

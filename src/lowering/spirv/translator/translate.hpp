#pragma once

#include "lowering/pipeline.hpp"
#include "lowering/spirv/outcome.hpp"
#include "lowering/target.hpp"

namespace falx::lowering::spirv {

struct translated {
  outcome facts;
  std::string bytes;
};

/// Translates one kernel into a valid SPIR-V module, or returns the reason why it cannot. The kernel's own module is
/// not changed. LLVM's back end may abort the process.
translated translate(const kernel& source, const options& settings, pass_runner& passes);

} // namespace falx::lowering::spirv

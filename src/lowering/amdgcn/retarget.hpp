#pragma once

#include "lowering/amdgcn/common.hpp"

namespace falx::lowering::amdgcn {

/// Settles what depends only on the target: `is_cpu` is false, the driver has no collectives of its own, per-item
/// arrays shrink to the largest work-group, and subnormal numbers are kept. It states the code object's version. Debug
/// information is removed, or cut down to line numbers.
void retarget(llvm::Module& module, image::amdgcn_level level, const options& settings);

} // namespace falx::lowering::amdgcn

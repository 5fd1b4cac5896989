#pragma once

#include "lowering/amdgcn/common.hpp"

namespace falx::lowering::amdgcn {

/// Replaces a neutral kernel with an entry point of the same name, as image/amdgcn_abi.hpp describes it, and replaces
/// the built-ins that depend on the work-item. In a range kernel, the threads past the end of the range return at once.
llvm::Function& make_entry(const kernel& source, image::amdgcn_level level, const options& settings);

} // namespace falx::lowering::amdgcn

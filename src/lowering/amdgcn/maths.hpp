#pragma once

#include "lowering/amdgcn/common.hpp"

namespace falx::lowering::amdgcn {

/// Turns the maths that the GPU has no instruction for into calls of ROCm's library, OCML. A `float` call with the
/// `afn` flag uses the GPU's approximate instructions instead.
void call_maths_library(llvm::Module& module);

/// The name of a function of that library which the module calls, such as "exp", or an empty string.
llvm::StringRef needed_maths(const llvm::Module& module);

/// Links in the library from that folder, with the switches for full accuracy on this level.
void link_maths_library(llvm::Module& module, image::amdgcn_level level, const std::string& folder);

} // namespace falx::lowering::amdgcn

#pragma once

#include "lowering/amdgcn/common.hpp"

namespace falx::lowering::amdgcn {

/// Returns why no card of this level could run the kernel, given the sizes that its source requires and its local
/// memory, or an empty string.
std::string find_impossible_request(const kernel& source, image::amdgcn_level level);

/// Returns why the kernel cannot be compiled for AMD GPUs, or an empty string. It must still have the host's data
/// layout.
std::string find_unsupported(const kernel& source, const llvm::DataLayout& device);

} // namespace falx::lowering::amdgcn

#pragma once

#include "lowering/amdgcn/common.hpp"

namespace falx::lowering::amdgcn {

/// Keeps each conversion from `float` to `half` apart from the arithmetic before it. LLVM 22's back end would merge it
/// with a product into `v_fma_mixlo_f16` with an addend of +0, which turns a product of -0 into +0.
///
/// It must follow LLVM's optimiser, which can make such conversions.
void fence_half_conversions(llvm::Function& function);

} // namespace falx::lowering::amdgcn

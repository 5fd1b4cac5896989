#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Turns the maths functions that have two results (frexp, modf, remquo and sincos) into calls of OpenCL's. It must
/// come before `scalarise`, which takes apart the pairs that it leaves.
void lower_paired_maths(llvm::Function& function);

} // namespace falx::lowering::spirv

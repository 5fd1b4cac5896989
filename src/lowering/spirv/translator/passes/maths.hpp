#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Turns the remaining maths functions, and `frem`, into calls of the OpenCL.std instructions, which have the accuracy
/// that SYCL requires. Only a `float` call with the `afn` flag gets a native function.
///
/// It must follow `lower_paired_maths` and `scalarise`.
void lower_maths(llvm::Function& function);

} // namespace falx::lowering::spirv

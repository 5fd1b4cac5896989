#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// OpenCL's name for what an intrinsic or a C maths function computes, or an empty string for any other function.
llvm::StringRef opencl_name(const llvm::Function& function);

} // namespace falx::lowering::spirv

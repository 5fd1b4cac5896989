#pragma once

#include "lowering/options.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

/// Turns the maths that the GPU has no instruction for into calls of the maths library, and links that in. A `float`
/// call with the `afn` flag uses the GPU's approximate instructions instead. Afterwards no maths function is undefined.
///
/// The library is NVIDIA's libdevice or LLVM's libclc, whichever `find_maths_library` finds. Where libclc misses SYCL's
/// bounds, the kernel calls the correction in src/builtins/ptx/libclc.cpp.
void lower_maths(llvm::Module& module, const options& settings);

/// Whether `lower_maths` will replace this call, which then costs far more than one instruction.
bool needs_maths_library(const llvm::CallInst& call);
/// Whether this division or call becomes a few of the GPU's approximate instructions.
bool is_approximated(const llvm::Instruction& instruction);

} // namespace falx::lowering::ptx

#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Puts an `or` with zero between two integer casts in a row, and between a constant and its cast. LLVM's back end
/// would otherwise merge them into instructions that have the wrong SPIR-V types. It must be the last pass.
void separate_casts(llvm::Function& function);

} // namespace falx::lowering::spirv

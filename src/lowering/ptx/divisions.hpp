#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Freezes the result of each unsigned division or remainder of under 64 bits. That hides it from the back end's
/// strength reduction, which would redo it in 64 bits wherever the result is extended.
void keep_divisions_narrow(llvm::Function& function);

} // namespace falx::lowering::ptx

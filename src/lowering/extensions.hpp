#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering {

/// InstCombine writes the extension of a 32-bit index as shifts, whose strides are too large to follow. This undoes it.
void restore_extensions(llvm::Function& body);

} // namespace falx::lowering

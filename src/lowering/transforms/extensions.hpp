#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering {

/// Rewrites `(x << 32) >> 32` in 64 bits as the sign extension of a 32-bit index. InstCombine produces such shifts, and
/// their intermediate strides are too large for an analysis to follow. The pattern may also scale the index, and add a
/// constant whose low half is zero.
///
/// The result is the same for every input, because the new 32-bit arithmetic may wrap. So the pass assumes nothing, but
/// InstCombine would undo it.
void restore_extensions(llvm::Function& body);

} // namespace falx::lowering

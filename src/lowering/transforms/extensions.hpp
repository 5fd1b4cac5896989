#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering {

/// Rewrites `(x << 32) >> 32` in 64 bits as the sign extension of a 32-bit index. InstCombine makes such shifts, whose
/// strides are too large to follow. The pattern may also scale the index, and add a constant whose low half is zero.
///
/// The result is equal for every input, since the new 32-bit arithmetic may wrap. So this has no premise, but
/// InstCombine would undo it.
void restore_extensions(llvm::Function& body);

} // namespace falx::lowering

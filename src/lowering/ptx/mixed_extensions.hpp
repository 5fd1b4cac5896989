#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Where a block extends one index both with its sign and as a number known not to be negative, makes all of the
/// block's extensions of the second kind signed. Unrolling leaves such a mixture. The code generator then gives the
/// addresses separate bases, and the driver can no longer tell that a load may pass the store before it.
///
/// The two kinds agree wherever `zext nneg` is defined, so it assumes nothing.
void match_extensions(llvm::Function& function);

} // namespace falx::lowering::ptx

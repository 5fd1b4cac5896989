#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering {

/// Computes each `llvm.fma` of halves in double, where LLVM's CPU back ends would compute it in float and so round
/// twice. It does nothing with an LLVM that gets this right. It is for the host's module, once that holds the CPU code.
void widen_half_fma(llvm::Module& module);

} // namespace falx::lowering

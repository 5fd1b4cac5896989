#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Works around a fault of PoCL, which loses the values of phis that only pass them round, as when a loop with a
/// barrier swaps two variables. In a kernel with barriers, each phi on a cycle within one block becomes a volatile
/// variable. That changes no value, so there are no premises.
void demote_swapped_phis(llvm::Function& entry);

} // namespace falx::lowering::spirv

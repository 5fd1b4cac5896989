#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Adds metadata that asks LLVM to unroll loops further than it would: completely where the trip count is constant and
/// the result is not too large, and four times for other short inner loops. A loop whose trip count is a launch
/// constant is left for the driver to unroll.
///
/// LLVM still judges whether each request is legal. Loops that have a pragma, and irreducible cycles, are left alone.
void request_unrolling(llvm::Function& function);

/// Whether the block is the latch of a loop that was left for the driver, which may therefore unroll it.
bool is_left_to_driver(const llvm::BasicBlock& latch);

} // namespace falx::lowering::ptx

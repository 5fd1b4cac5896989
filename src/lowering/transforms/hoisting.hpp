#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Instructions.h>

namespace falx::lowering {

struct hoisting_rules {
  /// Whether it pays to move the load to the end of that block.
  llvm::function_ref<bool(const llvm::LoadInst& load, const llvm::BasicBlock& destination)> wants;
  /// Whether the store is known not to change what the load reads.
  llvm::function_ref<bool(const llvm::LoadInst& load, const llvm::StoreInst& write)> may_pass;
  unsigned most_loads; ///< The most loads that are moved to one block.
};

/// Moves each load up to the earliest block that runs exactly when its own does, past branches that have joined again.
/// Returns the blocks that received any.
///
/// It checks these conditions:
/// - The blocks from the branch to the join hold no cycle, reducible or not, and are entered through the branch alone.
///   So the load runs exactly as often as before, and is never speculated.
/// - The load is neither atomic nor volatile. It passes no atomic, fence, barrier or call with an effect, and only
///   those stores that `may_pass` allows.
llvm::SmallVector<llvm::BasicBlock*> hoist_loads(llvm::Function& function, const hoisting_rules& rules);

} // namespace falx::lowering

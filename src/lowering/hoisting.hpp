#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Instructions.h>

namespace falx::lowering {

struct hoisting_rules {
  /// Whether the load is worth having at the end of that block.
  llvm::function_ref<bool(const llvm::LoadInst& load, const llvm::BasicBlock& destination)> wants;
  /// Whether the write surely leaves alone what the load reads.
  llvm::function_ref<bool(const llvm::LoadInst& load, const llvm::StoreInst& write)> may_pass;
  unsigned most_loads; ///< To one block.
};

/// Moves loads up past branches that have joined again, to the earliest block that runs exactly when theirs does.
/// Returns the blocks that got any.
llvm::SmallVector<llvm::BasicBlock*> hoist_loads(llvm::Function& function, const hoisting_rules& rules);

} // namespace falx::lowering

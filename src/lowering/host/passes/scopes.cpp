#include "lowering/host/passes/scopes.hpp"

#include "lowering/host/common/atomics.hpp"
#include "lowering/transforms/private_atomics.hpp"

namespace falx::lowering::host {

void lower_scopes(Function& function, const options& settings) {
  for (Instruction* instruction : instructions_of<Instruction>(function)) {
    if (!instruction->isAtomic()) continue;
    if (!may_become_plain(*instruction, settings))
      llvm::setAtomicSyncScopeID(instruction, llvm::SyncScope::System);
    else if (llvm::isa<llvm::FenceInst>(instruction))
      instruction->eraseFromParent();
    else
      make_non_atomic(*instruction);
  }
}

} // namespace falx::lowering::host

#include "lowering/host/common/long_code.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace falx::lowering::host {

bool is_very_long(const Function& function) {
  constexpr unsigned most_instructions = 6000;
  return function.getInstructionCount() > most_instructions;
}

void promote_variables(Function& function, llvm::ArrayRef<llvm::AllocaInst*> variables) {
  if (!is_very_long(function)) {
    llvm::DominatorTree dominators(function);
    return llvm::PromoteMemToReg(variables, dominators);
  }
  // That would visit all the code after a variable's stores. This visits only the code between them and its loads.
  for (llvm::AllocaInst* variable : variables) {
    llvm::SmallVector<Instruction*> accesses;
    for (llvm::User* user : variable->users()) accesses.push_back(llvm::cast<Instruction>(user));
    llvm::SSAUpdater updater;
    llvm::LoadAndStorePromoter(accesses, updater).run(accesses);
    variable->eraseFromParent();
  }
}

} // namespace falx::lowering::host

#include "lowering/host/passes/confine_local_memory.hpp"

#include "lowering/host/common/builder.hpp"
#include "lowering/target.hpp"
#include "support/check.hpp"

#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::host {
namespace {

llvm::SmallVector<llvm::Constant*> local_variables(llvm::Module& module) {
  llvm::SmallVector<llvm::Constant*> found;
  for (llvm::GlobalVariable& variable : module.globals())
    if (variable.getAddressSpace() == local_address_space) found.push_back(&variable);
  return found;
}

Function* helper_naming_local_memory(llvm::Module& module) {
  for (llvm::Constant* variable : local_variables(module))
    for (llvm::User* user : variable->users())
      if (auto* instruction = llvm::dyn_cast<Instruction>(user))
        if (!is_kernel(*instruction->getFunction())) return instruction->getFunction();
  return nullptr;
}

} // namespace

void confine_local_memory(llvm::Module& module) {
  for (;;) {
    // Inlining folds instructions back into constant expressions, which belong to no function.
    llvm::convertUsersOfConstantsToInstructions(local_variables(module));
    Function* helper = helper_naming_local_memory(module);
    if (helper == nullptr) return;
    for (llvm::User* user : llvm::make_early_inc_range(helper->users())) {
      llvm::InlineFunctionInfo unused;
      FALX_CHECK(llvm::InlineFunction(*llvm::cast<llvm::CallBase>(user), unused).isSuccess());
    }
    helper->eraseFromParent();
  }
}

} // namespace falx::lowering::host

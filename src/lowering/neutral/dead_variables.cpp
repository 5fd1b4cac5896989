#include "lowering/neutral/steps.hpp"

#include <llvm/IR/Constants.h>

namespace falx::lowering::neutral {

void define_dead_variables(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.isDeclaration() || variable.getAddressSpace() == local_address_space) continue;
    variable.setInitializer(llvm::Constant::getNullValue(variable.getValueType()));
    variable.setVisibility(llvm::GlobalValue::DefaultVisibility);
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

} // namespace falx::lowering::neutral

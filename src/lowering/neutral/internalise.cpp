#include "lowering/c_maths.hpp"
#include "lowering/neutral/steps.hpp"

namespace falx::lowering::neutral {

void internalise(llvm::Module& module, bool keep_exports) {
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (object.isDeclaration()) continue;
    auto* function = llvm::dyn_cast<llvm::Function>(&object);
    const bool root = function != nullptr && (is_kernel(*function) || (keep_exports && is_exported(*function)));
    object.setComdat(nullptr);
    object.setSection("");
    object.setVisibility(llvm::GlobalValue::DefaultVisibility);
    object.setLinkage(root ? llvm::GlobalValue::ExternalLinkage : llvm::GlobalValue::InternalLinkage);
    if (!root && c_maths_function(object.getName())) object.setName(object.getName() + ".own");
  }
  module.getComdatSymbolTable().clear();
  remove_unused(module);
}

} // namespace falx::lowering::neutral

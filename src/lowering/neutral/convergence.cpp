#include "lowering/editing.hpp"
#include "lowering/marks.hpp"
#include "lowering/neutral/steps.hpp"

namespace falx::lowering::neutral {

void assume_convergence(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() || function.hasFnAttribute(marks::external) ||
        function.hasFnAttribute(marks::target_builtin))
      function.setConvergent();
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function))
      if (call->isIndirectCall()) call->setConvergent();
  }
}

} // namespace falx::lowering::neutral

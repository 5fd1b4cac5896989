#include "lowering/host/passes/inline_calls.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::host {

void inline_calls(Function& body) {
  llvm::SmallVector<llvm::CallBase*> pending = instructions_of<llvm::CallBase>(body);
  while (!pending.empty()) {
    llvm::CallBase* call = pending.pop_back_val();
    if (call->getCalledFunction()->isDeclaration()) continue;
    llvm::InlineFunctionInfo inlined;
    llvm::InlineFunction(*call, inlined);
    pending.append(inlined.InlinedCallSites);
  }
}

} // namespace falx::lowering::host

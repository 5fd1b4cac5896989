#include "lowering/host/passes/retarget_calls.hpp"

namespace falx::lowering::host {

void retarget_calls(Function& caller, const processor& target, function_copies& copies,
                    llvm::function_ref<void(Function&)> finish) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(caller)) {
    Function* callee = call->getCalledFunction();
    if (callee == nullptr || callee->isDeclaration()) continue;
    Function*& copy = copies[{callee, &target}];
    if (copy == nullptr) {
      copy = &copy_of(*callee);
      compile_for(*copy, target);
      finish(*copy);
      copies[{copy, &target}] = copy;
      retarget_calls(*copy, target, copies, finish);
    }
    call->setCalledFunction(copy);
  }
}

} // namespace falx::lowering::host

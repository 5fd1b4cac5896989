#include "lowering/transforms/wide_subsets.hpp"

#include "lowering/builtins.hpp"
#include "lowering/editing.hpp"
#include "lowering/pipeline.hpp"

#include <llvm/IR/Constants.h>

namespace falx::lowering {

void answer_wide_subsets(llvm::Module& module, bool answer) {
  if (module.getFunction("__falx_has_wide_subsets") == nullptr) return;
  pass_runner passes(nullptr);
  for (llvm::Function& function : module) {
    bool asked = false;
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
      if (builtin_called(*call) != builtin::has_wide_subsets) continue;
      replace(*call, llvm::ConstantInt::getBool(call->getType(), answer));
      asked = true;
    }
    // InstCombine narrows the masks of a target without wide subsets to 32 bits.
    if (asked) passes.run(function, "instsimplify,simplifycfg,instcombine<no-verify-fixpoint>");
  }
}

} // namespace falx::lowering

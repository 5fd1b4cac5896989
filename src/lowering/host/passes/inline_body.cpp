#include "lowering/host/passes/inline_body.hpp"

#include "support/check.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::host {

void inline_body(Function& entry, Function& body) {
  for (llvm::User* user : llvm::make_early_inc_range(body.users())) {
    auto& call = llvm::cast<llvm::CallBase>(*user);
    FALX_CHECK(call.getFunction() == &entry);
    llvm::InlineFunctionInfo unused;
    llvm::InlineFunction(call, unused);
  }
  body.eraseFromParent();
}

} // namespace falx::lowering::host

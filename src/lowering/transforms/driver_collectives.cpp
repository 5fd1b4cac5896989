#include "lowering/transforms/driver_collectives.hpp"

#include "lowering/builtins.hpp"
#include "lowering/editing.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::lowering {

void drop_driver_collectives(llvm::Function& function) {
  bool found = false;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function))
    if (const auto which = builtin_called(*call); which == builtin::driver_combines || which == builtin::combine) {
      replace(*call, llvm::Constant::getNullValue(call->getType()));
      found = true;
    }
  if (found) llvm::removeUnreachableBlocks(function);
}

} // namespace falx::lowering

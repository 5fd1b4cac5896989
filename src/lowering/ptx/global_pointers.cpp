#include "lowering/ptx/global_pointers.hpp"

#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"

#include <llvm/Analysis/ValueTracking.h>

namespace falx::lowering::ptx {

void assume_global_arguments(llvm::Function& entry) {
  for (llvm::LoadInst* load : instructions_of<llvm::LoadInst>(entry)) {
    if (!load->getType()->isPointerTy() || llvm::getUnderlyingObject(load->getPointerOperand()) != entry.getArg(0))
      continue;
    builder out(load->getNextNode());
    llvm::Value* global = out.CreateAddrSpaceCast(load, out.getPtrTy(global_address_space));
    load->replaceUsesWithIf(out.CreateAddrSpaceCast(global, load->getType()),
                            [&](const llvm::Use& use) { return use.getUser() != global; });
  }
}

} // namespace falx::lowering::ptx

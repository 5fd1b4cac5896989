#include "lowering/host/passes/keep_blends.hpp"

namespace falx::lowering::host {

void keep_blends(Function& function, const processor& target) {
  if (!target.word_masking || target.full_masking) return;
  for (llvm::StoreInst* store : instructions_of<llvm::StoreInst>(function)) {
    auto* blend = llvm::dyn_cast<llvm::SelectInst>(store->getValueOperand());
    if (blend == nullptr || !blend->getCondition()->getType()->isVectorTy()) continue;
    for (Value* arm : {blend->getTrueValue(), blend->getFalseValue()})
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(arm);
          load != nullptr && load->getPointerOperand() == store->getPointerOperand())
        load->setVolatile(true);
  }
}

} // namespace falx::lowering::host

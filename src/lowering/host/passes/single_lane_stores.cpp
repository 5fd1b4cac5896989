#include "lowering/host/passes/single_lane_stores.hpp"

#include "support/llvm_versions.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::host {

void scalarise_single_lane_stores(Function& function) {
  for (llvm::IntrinsicInst* store : instructions_of<llvm::IntrinsicInst>(function)) {
    if (store->getIntrinsicID() != llvm::Intrinsic::masked_store) continue;
    const auto* mask = llvm::dyn_cast<llvm::Constant>(llvm_versions::mask_of_store(*store));
    if (mask == nullptr) continue;
    const unsigned width = llvm::cast<llvm::FixedVectorType>(mask->getType())->getNumElements();
    llvm::SmallVector<unsigned> active;
    for (unsigned lane = 0; lane < width; ++lane)
      if (mask->getAggregateElement(lane)->isOneValue()) active.push_back(lane);
    if (active.size() != 1) continue;

    builder b(store);
    Value* element = b.CreateExtractElement(store->getArgOperand(0), active.front());
    const std::uint64_t offset = active.front() * function.getDataLayout().getTypeStoreSize(element->getType());
    b.CreateAlignedStore(element, b.CreatePtrAdd(store->getArgOperand(1), b.getInt64(offset)),
                         llvm::commonAlignment(llvm_versions::alignment_of_store(*store), offset));
    store->eraseFromParent();
  }
}

} // namespace falx::lowering::host

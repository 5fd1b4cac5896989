#include "lowering/transforms/private_atomics.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::lowering {

void make_non_atomic(llvm::Instruction& access) {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&access)) return load->setAtomic(llvm::AtomicOrdering::NotAtomic);
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) return store->setAtomic(llvm::AtomicOrdering::NotAtomic);
  if (auto* change = llvm::dyn_cast<llvm::AtomicRMWInst>(&access))
    llvm::lowerAtomicRMWInst(change);
  else
    llvm::lowerAtomicCmpXchgInst(llvm::cast<llvm::AtomicCmpXchgInst>(&access));
}

} // namespace falx::lowering

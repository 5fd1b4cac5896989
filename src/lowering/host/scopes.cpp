#include "lowering/host/scopes.hpp"

#include "lowering/host/body.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::lowering::host {
namespace {

const Value* address_of(const Instruction& atomic) {
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic)) return update->getPointerOperand();
  if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&atomic)) return swap->getPointerOperand();
  return llvm::getLoadStorePointerOperand(&atomic);
}

void make_plain(Instruction& atomic) {
  if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic))
    llvm::lowerAtomicRMWInst(update);
  else if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&atomic))
    llvm::lowerAtomicCmpXchgInst(swap);
  else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&atomic))
    load->setAtomic(llvm::AtomicOrdering::NotAtomic);
  else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&atomic))
    store->setAtomic(llvm::AtomicOrdering::NotAtomic);
  else
    atomic.eraseFromParent();
}

} // namespace

bool is_local(const Value* address) {
  const auto* object = llvm::dyn_cast<llvm::Argument>(llvm::getUnderlyingObject(address));
  return object != nullptr && object->getArgNo() == parameter::local_memory && is_body(*object->getParent());
}

bool is_within_thread(const Instruction& atomic) {
  const llvm::StringRef scope = atomic.getContext().getSyncScopeName(*llvm::getAtomicSyncScopeID(&atomic)).value_or("");
  if (!scope.empty() && scope != "device") return true;
  const Value* address = address_of(atomic);
  return address != nullptr && is_local(address);
}

void lower_scopes(Function& function) {
  for (Instruction* instruction : instructions_of<Instruction>(function)) {
    if (!instruction->isAtomic()) continue;
    if (is_within_thread(*instruction))
      make_plain(*instruction);
    else
      llvm::setAtomicSyncScopeID(instruction, llvm::SyncScope::System);
  }
}

} // namespace falx::lowering::host

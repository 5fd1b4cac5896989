#include "lowering/analysis/accesses.hpp"

#include "lowering/target.hpp"

#include <llvm/Analysis/ValueTracking.h>

namespace falx::lowering {

bool is_on_chip(const llvm::Value* pointer) {
  const llvm::Value* object = llvm::getUnderlyingObject(pointer, 0);
  const auto* argument = llvm::dyn_cast<llvm::Argument>(object);
  return llvm::isa<llvm::AllocaInst>(object) || (argument != nullptr && argument->hasByValAttr()) ||
         object->getType()->getPointerAddressSpace() == local_address_space ||
         pointer->getType()->getPointerAddressSpace() == local_address_space;
}

llvm::Value* address_of(llvm::Instruction& access) {
  if (auto* change = llvm::dyn_cast<llvm::AtomicRMWInst>(&access)) return change->getPointerOperand();
  if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access)) return exchange->getPointerOperand();
  return llvm::getLoadStorePointerOperand(&access);
}

} // namespace falx::lowering

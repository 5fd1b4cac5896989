#include "lowering/ptx/accesses.hpp"

#include "lowering/target.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InlineAsm.h>

namespace falx::lowering::ptx {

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

void insert_text(llvm::Instruction& before, const char* text) {
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(before.getContext()), false);
  llvm::CallInst::Create(llvm::InlineAsm::get(type, text, "~{memory}", true), "", before.getIterator());
}

void aftermath::add(const llvm::Instruction& cause) {
  const llvm::Instruction*& first = m_first_causes[cause.getParent()];
  if (first == nullptr || cause.comesBefore(first)) first = &cause;
  llvm::SmallVector<const llvm::BasicBlock*> pending{cause.getParent()};
  while (!pending.empty()) {
    const llvm::BasicBlock* block = pending.pop_back_val();
    for (const llvm::BasicBlock* next : llvm::successors(block))
      if (!m_ignored.contains({block, next}) && m_blocks.insert(next).second) pending.push_back(next);
  }
}

bool aftermath::includes(const llvm::Instruction& instruction) const {
  const llvm::Instruction* first = m_first_causes.lookup(instruction.getParent());
  return includes(*instruction.getParent()) || (first != nullptr && first->comesBefore(&instruction));
}

} // namespace falx::lowering::ptx

// Constants that SPIR-V cannot express, or that drivers do not take.

#include "lowering/spirv/translator/steps.hpp"

#include <llvm/IR/ReplaceConstant.h>

namespace falx::lowering::spirv {
namespace {

/// Every work-item pays for the copies.
constexpr std::uint64_t most_copied_bytes = 16 << 10;

void expand_operands(llvm::Instruction& instruction) {
  auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
  for (llvm::Use& operand : instruction.operands()) {
    auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand.get());
    if (expression == nullptr) continue;
    llvm::Instruction* expanded = expression->getAsInstruction();
    if (phi != nullptr) {
      llvm::BasicBlock* from = phi->getIncomingBlock(operand);
      expanded->insertBefore(from->getTerminator()->getIterator());
      phi->setIncomingValueForBlock(from, expanded);
    } else {
      expanded->insertBefore(instruction.getIterator());
      operand = expanded;
    }
    expand_operands(*expanded);
  }
}

} // namespace

void copy_pointer_constants(llvm::Function& kernel) {
  builder start(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  builder fill(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::SmallVector<llvm::Constant*> originals;
  llvm::SmallVector<llvm::AllocaInst*> copies;
  std::uint64_t bytes = 0;
  for (llvm::GlobalVariable& variable : kernel.getParent()->globals()) {
    if (!holds_pointers(variable)) continue;
    start.SetInsertPoint(kernel.getEntryBlock().begin());
    llvm::AllocaInst* copy = copies.emplace_back(start.CreateAlloca(variable.getValueType()));
    copy->setAlignment(std::max(copy->getAlign(), variable.getAlign().valueOrOne()));
    fill.CreateStore(variable.getInitializer(), copy);
    variable.setInitializer(llvm::Constant::getNullValue(variable.getValueType()));
    originals.push_back(&variable);
    bytes += kernel.getDataLayout().getTypeAllocSize(variable.getValueType());
  }
  if (bytes > most_copied_bytes)
    throw refusal("its constants that hold pointers take " + llvm::Twine(bytes) + " bytes, and the limit is " +
                  llvm::Twine(most_copied_bytes));
  for (llvm::Constant* original : originals) original->removeDeadConstantUsers();
  llvm::convertUsersOfConstantsToInstructions(originals);
  for (auto [original, copy] : llvm::zip(originals, copies))
    for (llvm::Use& use : llvm::make_early_inc_range(original->uses()))
      if (llvm::isa<llvm::Instruction>(use.getUser())) use = copy;
}

void expand_constant_expressions(llvm::Function& function) {
  for (llvm::Instruction* instruction : instructions_of<llvm::Instruction>(function)) expand_operands(*instruction);
}

} // namespace falx::lowering::spirv

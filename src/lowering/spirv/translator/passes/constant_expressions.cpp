#include "lowering/spirv/translator/passes/constant_expressions.hpp"

#include "lowering/editing.hpp"

#include <llvm/IR/Constants.h>

namespace falx::lowering::spirv {
namespace {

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

void expand_constant_expressions(llvm::Function& function) {
  for (llvm::Instruction* instruction : instructions_of<llvm::Instruction>(function)) expand_operands(*instruction);
}

} // namespace falx::lowering::spirv

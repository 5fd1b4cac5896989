#include "lowering/spirv/translator/common/splitter.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::lowering::spirv {

splitter::parts splitter::parts_of(llvm::Value* value) {
  if (!is_split(value->getType())) return {value};
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) return split_constant(*constant);
  return m_parts.at(value);
}

void splitter::refuse(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Value* subject = instruction.getNumOperands() != 0 && is_legal_scalar(instruction.getType())
                                   ? instruction.getOperand(0)
                                   : &instruction;
  throw refusal("it uses " + (call != nullptr ? call->getCalledOperand()->getName() : instruction.getOpcodeName()) +
                " with the type " + text_of(*subject->getType()));
}

splitter::parts splitter::rewrite_any(llvm::Instruction& instruction) {
  m_out.SetInsertPoint(&instruction);
  m_out.setFastMathFlags(llvm::isa<llvm::FPMathOperator>(instruction) ? instruction.getFastMathFlags()
                                                                      : llvm::FastMathFlags());
  parts result;
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    for (const llvm::Value* part : split_constant(*llvm::Constant::getNullValue(phi->getType())))
      result.push_back(m_out.CreatePHI(part->getType(), phi->getNumIncomingValues()));
  } else if (llvm::isa<llvm::FreezeInst>(instruction)) {
    for (llvm::Value* part : parts_of(instruction.getOperand(0))) result.push_back(m_out.CreateFreeze(part));
  } else if (llvm::isa<llvm::SelectInst>(instruction) && !is_split(instruction.getOperand(0)->getType())) {
    for (auto [yes, no] : llvm::zip(parts_of(instruction.getOperand(1)), parts_of(instruction.getOperand(2))))
      result.push_back(m_out.CreateSelect(instruction.getOperand(0), yes, no));
  } else {
    result = rewrite(instruction);
  }
  return result;
}

void splitter::run() {
  llvm::EliminateUnreachableBlocks(m_function);
  const auto splits = [&](const llvm::Value* value) { return is_split(value->getType()); };
  std::vector<llvm::Instruction*> old;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&m_function))
    for (llvm::Instruction& instruction : *block)
      if (splits(&instruction) || llvm::any_of(instruction.operand_values(), splits)) old.push_back(&instruction);

  for (llvm::Instruction* instruction : old) {
    parts result = rewrite_any(*instruction);
    if (splits(instruction))
      m_parts[instruction] = std::move(result);
    else if (!instruction->use_empty())
      instruction->replaceAllUsesWith(result.front());
  }
  for (llvm::Instruction* instruction : old)
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction))
      for (auto [value, block] : llvm::zip(phi->incoming_values(), phi->blocks()))
        for (auto [part, incoming] : llvm::zip(parts_of(phi), parts_of(value)))
          llvm::cast<llvm::PHINode>(part)->addIncoming(incoming, block);
  for (llvm::Instruction* instruction : old) instruction->dropAllReferences();
  for (llvm::Instruction* instruction : old) instruction->eraseFromParent();
}

} // namespace falx::lowering::spirv

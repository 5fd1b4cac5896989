#include "lowering/analysis/downstream_code.hpp"

#include <llvm/IR/CFG.h>

namespace falx::lowering {

void downstream_code::add(const llvm::Instruction& origin) {
  const llvm::Instruction*& first = m_first_origins[origin.getParent()];
  if (first == nullptr || origin.comesBefore(first)) first = &origin;
  llvm::SmallVector<const llvm::BasicBlock*> pending{origin.getParent()};
  while (!pending.empty()) {
    const llvm::BasicBlock* block = pending.pop_back_val();
    for (const llvm::BasicBlock* next : llvm::successors(block))
      if (!m_ignored.contains({block, next}) && m_blocks.insert(next).second) pending.push_back(next);
  }
}

bool downstream_code::includes(const llvm::Instruction& instruction) const {
  const llvm::Instruction* first = m_first_origins.lookup(instruction.getParent());
  return includes(*instruction.getParent()) || (first != nullptr && first->comesBefore(&instruction));
}

} // namespace falx::lowering

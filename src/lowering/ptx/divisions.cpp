#include "lowering/ptx/divisions.hpp"

#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"

namespace falx::lowering::ptx {

void keep_divisions_narrow(llvm::Function& function) {
  for (llvm::BinaryOperator* division : instructions_of<llvm::BinaryOperator>(function)) {
    if (!llvm::is_contained({llvm::Instruction::UDiv, llvm::Instruction::URem}, division->getOpcode()) ||
        division->getType()->getScalarSizeInBits() >= 64)
      continue;
    llvm::Value* opaque = builder(division->getNextNode()).CreateFreeze(division);
    division->replaceUsesWithIf(opaque, [&](const llvm::Use& use) { return use.getUser() != opaque; });
  }
}

} // namespace falx::lowering::ptx

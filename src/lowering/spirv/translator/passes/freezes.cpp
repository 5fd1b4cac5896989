#include "lowering/spirv/translator/passes/freezes.hpp"

#include "lowering/spirv/translator/common/ir.hpp"

#include <llvm/ADT/SetVector.h>

namespace falx::lowering::spirv {

void remove_freezes(llvm::Function& function) {
  const auto freezes = instructions_of<llvm::FreezeInst>(function);
  llvm::SetVector<llvm::Instruction*> sources(llvm::from_range, freezes);
  for (std::size_t next = 0; next < sources.size(); ++next) {
    llvm::Instruction* source = sources[next];
    for (llvm::Value* operand : source->operand_values())
      if (llvm::isa<llvm::Instruction>(operand) && !llvm::isa<llvm::LoadInst, llvm::CallInst>(operand))
        sources.insert(llvm::cast<llvm::Instruction>(operand));
    source->dropPoisonGeneratingFlags();
    if (source->isShift())
      source->setOperand(1,
                         builder(source).CreateAnd(source->getOperand(1), source->getType()->getIntegerBitWidth() - 1));
  }
  for (llvm::FreezeInst* freeze : freezes) replace(*freeze, freeze->getOperand(0));
}

} // namespace falx::lowering::spirv

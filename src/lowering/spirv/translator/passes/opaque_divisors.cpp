#include "lowering/spirv/translator/passes/opaque_divisors.hpp"

#include "lowering/spirv/translator/common/builtin_calls.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::lowering::spirv {

void hide_divisors(llvm::Function& entry) {
  llvm::AllocaInst* variable = nullptr;
  for (llvm::BinaryOperator* division : instructions_of<llvm::BinaryOperator>(entry)) {
    llvm::Value* const divisor = division->getOperand(1);
    if (!division->isIntDivRem() || llvm::isa<llvm::Constant>(divisor)) continue;
    builder out(division);
    if (variable == nullptr) variable = builder(&entry.getEntryBlock().front()).CreateAlloca(out.getInt64Ty());

    llvm::BasicBlock* const before = division->getParent();
    llvm::Value* const is_pocl = read_switch(out, image::spirv_switch::pocl);
    out.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(is_pocl, division, /*Unreachable=*/false));
    out.CreateStore(divisor, variable, /*isVolatile=*/true);
    llvm::LoadInst* const hidden = out.CreateLoad(divisor->getType(), variable, /*isVolatile=*/true);

    out.SetInsertPoint(division);
    llvm::PHINode* const chosen = out.CreatePHI(divisor->getType(), 2);
    chosen->addIncoming(divisor, before);
    chosen->addIncoming(hidden, hidden->getParent());
    division->setOperand(1, chosen);
  }
}

} // namespace falx::lowering::spirv

#include "lowering/ptx/select_to_branch.hpp"

#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/ptx/maths.hpp"
#include "lowering/ptx/user_ptx.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::lowering::ptx {
namespace {

using instructions = llvm::SmallVector<llvm::Instruction*>;

/// Returns the arithmetic in the select's block that serves only this operand. Each instruction precedes its operands.
instructions work_for(const llvm::Use& operand) {
  const llvm::BasicBlock* block = llvm::cast<llvm::Instruction>(operand.getUser())->getParent();
  instructions work;
  const auto consider = [&](llvm::Value* value) {
    auto* source = llvm::dyn_cast<llvm::Instruction>(value);
    const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
    if (source != nullptr && source->getParent() == block && source->hasOneUse() &&
        (call != nullptr ? call->doesNotAccessMemory() && !call->isConvergent() && !call->mayHaveSideEffects()
                         : llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst>(source)))
      work.push_back(source);
  };
  consider(operand);
  for (std::size_t next = 0; next < work.size(); ++next) llvm::for_each(work[next]->operand_values(), consider);
  return work;
}

bool is_costly(const llvm::Instruction* instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
  return call != nullptr && needs_maths_library(*call) && !(call->getType()->isFloatTy() && call->hasApproxFunc());
}

void make_branch(llvm::SelectInst& choice, const std::array<instructions, 2>& work) {
  builder out(&choice);
  std::array<llvm::Instruction*, 2> ends{};
  llvm::SplitBlockAndInsertIfThenElse(out.CreateFreeze(choice.getCondition()), choice.getIterator(), ends.data(),
                                      &ends[1]);
  out.SetInsertPoint(&choice);
  llvm::PHINode* result = out.CreatePHI(choice.getType(), 2);
  for (const unsigned side : {0, 1}) {
    for (llvm::Instruction* each : llvm::reverse(work[side])) each->moveBefore(ends[side]->getIterator());
    result->addIncoming(choice.getOperand(1 + side), ends[side]->getParent());
  }
  replace(choice, result);
}

} // namespace

void restore_branches(llvm::Function& function) {
  if (uses(*function.getParent(), user_ptx::effects)) return;
  for (llvm::SelectInst* choice : instructions_of<llvm::SelectInst>(function)) {
    if (choice->getCondition()->getType()->isVectorTy()) continue;
    const std::array work{work_for(choice->getOperandUse(1)), work_for(choice->getOperandUse(2))};
    if (llvm::any_of(work[0], is_costly) || llvm::any_of(work[1], is_costly)) make_branch(*choice, work);
  }
}

} // namespace falx::lowering::ptx

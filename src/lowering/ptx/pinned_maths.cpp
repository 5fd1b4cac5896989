#include "lowering/ptx/pinned_maths.hpp"

#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::ptx {

void pin_trigonometry(llvm::Function& function) {
  for (llvm::IntrinsicInst* result : instructions_of<llvm::IntrinsicInst>(function)) {
    llvm::Type* real = result->getType();
    if (!real->isDoubleTy() ||
        !llvm::is_contained({llvm::Intrinsic::sin, llvm::Intrinsic::cos}, result->getIntrinsicID()))
      continue;
    auto* move = llvm::InlineAsm::get(llvm::FunctionType::get(real, {real}, false), "mov.f64 $0, $1;", "=d,d", false);
    llvm::CallInst* pinned = builder(result->getNextNode()).CreateCall(move, {result});
    mark_effect_free(*pinned);
    pinned->setConvergent();
    result->replaceUsesWithIf(pinned, [&](const llvm::Use& use) { return use.getUser() != pinned; });
  }
}

} // namespace falx::lowering::ptx

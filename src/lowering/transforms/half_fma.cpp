#include "lowering/transforms/half_fma.hpp"

#include "lowering/editing.hpp"
#include "support/llvm_versions.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering {
namespace {

/// The product of two halves is exact in double, so only the sum is rounded there.
void widen(llvm::IntrinsicInst& call) {
  llvm::IRBuilder<> out(&call);
  llvm::Type* wide = call.getType()->getWithNewType(out.getDoubleTy());
  const auto operand = [&](unsigned index) { return out.CreateFPExt(call.getArgOperand(index), wide); };
  llvm::Value* factor = operand(0);
  llvm::Value* product = out.CreateFMul(factor, operand(1));
  replace(call, out.CreateFPTrunc(out.CreateFAdd(product, operand(2)), call.getType()));
}

} // namespace

void widen_half_fma(llvm::Module& module) {
  if (llvm_versions::cpu_rounds_half_fma_once) return;
  for (llvm::Function& function : module)
    for (llvm::IntrinsicInst* call : instructions_of<llvm::IntrinsicInst>(function))
      if (call->getIntrinsicID() == llvm::Intrinsic::fma && call->getType()->getScalarType()->isHalfTy()) widen(*call);
}

} // namespace falx::lowering

#include "lowering/ptx/sincos.hpp"

#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::ptx {
namespace {

bool is_sine(const llvm::IntrinsicInst& call) { return call.getIntrinsicID() == llvm::Intrinsic::sin; }

bool is_candidate(const llvm::IntrinsicInst& call) {
  if (!is_sine(call) && call.getIntrinsicID() != llvm::Intrinsic::cos) return false;
  return call.getType()->isDoubleTy() || (call.getType()->isFloatTy() && !call.hasApproxFunc());
}

void join(llvm::IntrinsicInst& first, llvm::IntrinsicInst& second) {
  builder out(&first);
  llvm::Value* both = out.CreateIntrinsic(llvm::Intrinsic::sincos, {first.getType()}, {first.getArgOperand(0)});
  for (llvm::IntrinsicInst* call : {&second, &first})
    replace(*call, out.CreateExtractValue(both, is_sine(*call) ? 0 : 1));
}

} // namespace

void pair_sincos(llvm::Function& function) {
  llvm::DenseMap<std::pair<llvm::BasicBlock*, llvm::Value*>, llvm::IntrinsicInst*> unpaired;
  for (llvm::IntrinsicInst* call : instructions_of<llvm::IntrinsicInst>(function)) {
    if (!is_candidate(*call)) continue;
    llvm::IntrinsicInst*& earlier = unpaired[{call->getParent(), call->getArgOperand(0)}];
    // Joining a pair changes the operand of any call that takes one of its results.
    if (earlier != nullptr && is_sine(*earlier) != is_sine(*call) &&
        earlier->getArgOperand(0) == call->getArgOperand(0))
      join(*std::exchange(earlier, nullptr), *call);
    else
      earlier = call;
  }
}

} // namespace falx::lowering::ptx

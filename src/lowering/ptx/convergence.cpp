#include "lowering/analysis/polling.hpp"
#include "lowering/ptx/steps.hpp"
#include "lowering/transforms/reducible.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::lowering::ptx {
namespace {

/// Whether some path goes round the loop without passing a block that can leave it.
bool can_bypass_exits(const llvm::Loop& loop) {
  llvm::SmallSetVector<llvm::BasicBlock*, 16> reached;
  reached.insert(loop.getHeader());
  for (unsigned next = 0; next < reached.size(); ++next) {
    if (loop.isLoopExiting(reached[next])) continue;
    if (loop.isLoopLatch(reached[next])) return true;
    reached.insert_range(llvm::successors(reached[next]));
  }
  return false;
}

/// Ends the header with a branch to `exit` that is never taken. The loop must be in LCSSA form.
void add_false_exit(llvm::BasicBlock& header, llvm::BasicBlock& exit) {
  llvm::BasicBlock* rest = header.splitBasicBlock(header.getTerminator());
  header.getTerminator()->eraseFromParent();
  builder out(&header);
  // No GPU lacks multiprocessors, but no compiler knows that.
  auto* count =
      llvm::InlineAsm::get(llvm::FunctionType::get(out.getInt32Ty(), false), "mov.u32 $0, %nsmid;", "=r", false);
  llvm::CallInst* multiprocessors =
      builder(&*header.getParent()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca()).CreateCall(count);
  mark_effect_free(*multiprocessors);
  out.CreateCondBr(out.CreateIsNull(multiprocessors), &exit, rest);
  for (llvm::PHINode& phi : exit.phis()) phi.addIncoming(llvm::Constant::getNullValue(phi.getType()), &header);
}

/// Returns whether it changed a loop.
bool expose_one_exit(llvm::Function& function) {
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (loop->hasNoExitBlocks() || !can_bypass_exits(*loop)) continue;
    llvm::formDedicatedExitBlocks(loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
    llvm::formLCSSARecursively(*loop, dominators, &loops, nullptr);
    llvm::SmallVector<llvm::BasicBlock*> exits;
    loop->getExitBlocks(exits);
    add_false_exit(*loop->getHeader(), *exits.front());
    return true;
  }
  return false;
}

} // namespace

void expose_loop_exits(llvm::Function& function) {
  make_reducible(function);
  while (expose_one_exit(function)) {
  }
}

void converge_before_barriers(llvm::Module& module) {
  if (llvm::none_of(module, [](const llvm::Function& each) { return may_poll(each); })) return;
  for (llvm::Function& function : module)
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function))
      if (call->getIntrinsicID() == llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all) {
        builder out(call);
        out.CreateIntrinsic(llvm::Intrinsic::nvvm_bar_warp_sync, {out.getInt32(~0U)});
      }
}

} // namespace falx::lowering::ptx

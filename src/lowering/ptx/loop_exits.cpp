#include "lowering/ptx/loop_exits.hpp"

#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/transforms/reducible.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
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
  // The branch tests whether the GPU has no multiprocessors, which no compiler can rule out.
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

} // namespace falx::lowering::ptx

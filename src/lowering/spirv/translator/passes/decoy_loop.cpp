#include "lowering/spirv/translator/passes/decoy_loop.hpp"

#include "lowering/spirv/translator/common/builtin_calls.hpp"

#include <llvm/Analysis/CFG.h>

namespace falx::lowering::spirv {
namespace {

bool is_barrier(const llvm::Function& function) { return function.isConvergent() && !builtin_name(function).empty(); }

bool has_loops(const llvm::Function& function) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> loops;
  if (!function.isDeclaration()) llvm::FindFunctionBackedges(function, loops);
  return !loops.empty();
}

/// Returns a block that goes round once and then on to `next`. Its accesses are volatile, so no optimiser removes it.
llvm::BasicBlock* make_lasting_loop(llvm::BasicBlock& next) {
  llvm::Function& entry = *next.getParent();
  builder out(&entry.getEntryBlock().front());
  llvm::Value* again = out.CreateAlloca(out.getInt8Ty());
  llvm::BasicBlock* loop = llvm::BasicBlock::Create(entry.getContext(), "", &entry);
  out.SetInsertPoint(loop);
  out.CreateStore(out.getInt8(0), again, /*isVolatile=*/true);
  out.CreateCondBr(out.CreateIsNull(out.CreateLoad(out.getInt8Ty(), again, /*isVolatile=*/true)), &next, loop);
  return loop;
}

} // namespace

void add_decoy_loop(llvm::Function& entry) {
  const bool has_barriers = llvm::any_of(*entry.getParent(), is_barrier);
  if (!has_barriers && llvm::none_of(*entry.getParent(), has_loops)) return;
  const auto block = [&] { return llvm::BasicBlock::Create(entry.getContext(), "", &entry); };
  llvm::BasicBlock& start = entry.getEntryBlock();
  llvm::BasicBlock* body = split_off_body(start);
  const auto variables = instructions_of<llvm::AllocaInst>(entry);
  llvm::BasicBlock* after_decoy = has_barriers || variables.empty() ? body : make_lasting_loop(*body);
  llvm::BasicBlock* test = block();
  llvm::BasicBlock* first_half = block();
  llvm::BasicBlock* second_half = block();
  llvm::BasicBlock* leave = block();

  builder out(start.getTerminator());
  out.CreateCondBr(read_switch(out, image::spirv_switch::pocl), test, body);
  start.getTerminator()->eraseFromParent();
  // No launch has zero groups, which the driver's optimiser cannot know.
  out.SetInsertPoint(test);
  out.CreateCondBr(out.CreateIsNull(read_variable(out, "NumWorkgroups", 0)), first_half, after_decoy);

  out.SetInsertPoint(first_half);
  llvm::PHINode* count = out.CreatePHI(out.getInt64Ty(), 2);
  count->addIncoming(out.getInt64(0), test);
  call_barrier(out, work_group_scope);
  if (has_barriers)
    for (llvm::AllocaInst* variable : variables) out.CreateLoad(out.getInt8Ty(), variable, /*isVolatile=*/true);
  out.CreateCondBr(out.CreateICmpEQ(count, read_variable(out, "WorkgroupId", 0)), leave, second_half);
  out.SetInsertPoint(second_half);
  call_barrier(out, work_group_scope);
  count->addIncoming(out.CreateAdd(count, out.getInt64(1)), second_half);
  out.CreateCondBr(out.CreateICmpEQ(count, read_variable(out, "WorkgroupId", 1)), leave, first_half);
  builder(leave).CreateRetVoid();
}

} // namespace falx::lowering::spirv

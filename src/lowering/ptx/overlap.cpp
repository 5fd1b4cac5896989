// Where a kernel that starts before the one ahead of it has ended must wait: see `ptx_await_mark`.

#include "lowering/ptx/accesses.hpp"
#include "lowering/ptx/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::lowering::ptx {
namespace {

/// Whether anything outside the work-group could tell when this ran.
bool is_observable(llvm::Instruction& instruction) {
  if (const llvm::Value* address = address_of(instruction)) return !is_on_chip(address);
  if (const auto* hint = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction); hint && hint->isAssumeLikeIntrinsic())
    return false;
  return instruction.mayReadFromMemory() || instruction.mayHaveSideEffects() ||
         (instruction.isTerminator() && instruction.getNumSuccessors() == 0);
}

using edges = llvm::SmallVector<aftermath::edge>;

/// The driver moves no load from one pass of a loop to another, unless it unrolls the loop.
edges of_rolled_loops(edges back_edges) {
  llvm::erase_if(back_edges, [](const aftermath::edge& each) { return is_left_to_driver(*each.first); });
  return back_edges;
}

bool holds_back_loads(llvm::Instruction& instruction) {
  if (const llvm::Value* address = address_of(instruction))
    return instruction.mayWriteToMemory() && !is_on_chip(address);
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all;
}

/// The driver moves read-only loads up past stores and barriers, which is their worth, but also past the wait. This
/// makes them plain loads, unless one has something to pass.
bool give_up_read_only_loads(llvm::Function& entry, const edges& back_edges) {
  aftermath obstacles(of_rolled_loops(back_edges));
  for (llvm::Instruction& instruction : llvm::instructions(entry))
    if (holds_back_loads(instruction)) obstacles.add(instruction);
  const auto loads = instructions_of<llvm::LoadInst>(entry);
  const auto would_gain = [&](const llvm::LoadInst* load) {
    return load->hasMetadata(llvm::LLVMContext::MD_invariant_load) && !is_on_chip(load->getPointerOperand()) &&
           obstacles.includes(*load);
  };
  if (llvm::any_of(loads, would_gain)) return false;
  for (llvm::LoadInst* load : loads) load->setMetadata(llvm::LLVMContext::MD_invariant_load, nullptr);
  return true;
}

void mark(llvm::BasicBlock& block, const char* text) { insert_text(*block.getFirstNonPHIOrDbgOrAlloca(), text); }

} // namespace

void mark_waits(llvm::Function& entry) {
  edges back_edges;
  llvm::FindFunctionBackedges(entry, back_edges);
  if (!give_up_read_only_loads(entry, back_edges)) return;

  // The prelude is what a thread runs before any block that does something observable.
  aftermath later;
  llvm::DenseSet<const llvm::BasicBlock*> observable;
  for (llvm::BasicBlock& block : entry)
    if (llvm::any_of(block, is_observable)) {
      observable.insert(&block);
      later.add(block.front());
    }
  const auto in_prelude = [&](const llvm::BasicBlock* block) {
    return !observable.contains(block) && !later.includes(*block);
  };
  if (llvm::none_of(llvm::make_first_range(back_edges), in_prelude))
    return mark(entry.getEntryBlock(), image::ptx_await_mark);

  llvm::SmallSetVector<std::pair<llvm::BasicBlock*, llvm::BasicBlock*>, 4> exits;
  for (llvm::BasicBlock& block : entry)
    for (llvm::BasicBlock* next : llvm::successors(&block))
      if (in_prelude(&block) && !in_prelude(next)) exits.insert({&block, next});
  for (const auto [from, to] : exits) mark(*llvm::SplitBlockPredecessors(to, from, ""), image::ptx_await_mark);
  mark(entry.getEntryBlock(), image::ptx_prelude_mark);
}

} // namespace falx::lowering::ptx

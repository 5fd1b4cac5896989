#include "lowering/transforms/reducible.hpp"

#include "lowering/editing.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace falx::lowering {
namespace {

using llvm::BasicBlock;
using variables = llvm::SmallVector<llvm::AllocaInst*>;

/// An irreducible cycle that lies in no other such cycle, or null. It lives as long as `cycles`.
const llvm::Cycle* find_irreducible(llvm::Function& function, llvm::CycleInfo& cycles) {
  cycles.clear();
  cycles.compute(function);
  for (const llvm::Cycle* outermost : cycles.toplevel_cycles())
    for (const llvm::Cycle* cycle : llvm::depth_first(outermost))
      if (!cycle->isReducible()) return cycle;
  return nullptr;
}

/// Demotes every value that crosses blocks to memory, so that edges can change with no regard to dominance.
variables demote_values(llvm::Function& function) {
  variables slots;
  const auto is_needed_elsewhere = [](const llvm::Instruction& value) {
    return llvm::any_of(value.users(), [&](const llvm::User* user) {
      return llvm::cast<llvm::Instruction>(user)->getParent() != value.getParent() || llvm::isa<llvm::PHINode>(user);
    });
  };
  for (llvm::Instruction* value : instructions_of<llvm::Instruction>(function))
    if (!value->getParent()->isEntryBlock() && is_needed_elsewhere(*value))
      slots.push_back(llvm::DemoteRegToStack(*value));
  for (llvm::PHINode* phi : instructions_of<llvm::PHINode>(function))
    if (llvm::AllocaInst* slot = llvm::DemotePHIToStack(phi)) slots.push_back(slot);
  return slots;
}

/// Redirects every edge to one of the cycle's entries through a new header. The cycles that remain inside it are
/// smaller.
void add_header(llvm::Function& function, const llvm::Cycle& cycle, llvm::AllocaInst& wanted) {
  const auto new_block = [&](const char* name) { return BasicBlock::Create(function.getContext(), name, &function); };
  BasicBlock* header = new_block("cycle");
  for (const auto& [number, entry] : llvm::enumerate(cycle.entries()))
    for (BasicBlock* from : llvm::SmallSetVector<BasicBlock*, 4>(llvm::from_range, llvm::predecessors(entry))) {
      llvm::IRBuilder<> edge(new_block("edge"));
      edge.CreateStore(edge.getInt32(number), &wanted);
      edge.CreateBr(header);
      from->getTerminator()->replaceSuccessorWith(entry, edge.GetInsertBlock());
    }

  llvm::IRBuilder<> b(header);
  llvm::Value* choice = b.CreateLoad(b.getInt32Ty(), &wanted);
  const llvm::ArrayRef<BasicBlock*> entries = cycle.getEntries();
  for (const auto& [number, entry] : llvm::enumerate(entries.drop_back())) {
    BasicBlock* next = new_block("choose");
    b.CreateCondBr(b.CreateICmpEQ(choice, b.getInt32(number)), entry, next);
    b.SetInsertPoint(next);
  }
  b.CreateBr(entries.back());
}

} // namespace

void make_reducible(llvm::Function& function) {
  llvm::CycleInfo cycles;
  if (find_irreducible(function, cycles) == nullptr) return;
  variables slots = demote_values(function);
  llvm::IRBuilder<> b(&function.getEntryBlock().front());
  while (const llvm::Cycle* cycle = find_irreducible(function, cycles))
    add_header(function, *cycle, *slots.emplace_back(b.CreateAlloca(b.getInt32Ty(), nullptr, "entry")));
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(slots, dominators);
}

} // namespace falx::lowering

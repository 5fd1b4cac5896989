#include "lowering/host/vector/linearisation.hpp"

#include "support/check.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::lowering::host {

using llvm::BasicBlock;

linearisation::linearisation(llvm::Function& function) : m_dominators(function), m_loops(m_dominators) {
  order(function);
  check_premises(function);
  for (unsigned index = 1; index < m_nodes.size(); ++index)
    m_nodes[index].has_parents_lanes = m_nodes[index].block != nullptr && takes_parents_lanes(index);
}

/// Sorts the blocks topologically, with each loop and each subtree of the dominator tree contiguous. Definitions then
/// still dominate their uses in the linearised code.
void linearisation::order(llvm::Function& function) {
  llvm::DenseMap<BasicBlock*, llvm::SmallVector<BasicBlock*, 2>> children;
  for (BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    const llvm::DomTreeNode* parent = m_dominators.getNode(block)->getIDom();
    if (parent == nullptr) continue;
    const llvm::Loop* loop = nullptr;
    while ((loop = m_loops.getLoopFor(parent->getBlock())) != nullptr && !loop->contains(block))
      parent = m_dominators.getNode(loop->getHeader())->getIDom();
    children[parent->getBlock()].push_back(block);
  }

  std::vector<node> pending{{.block = &function.getEntryBlock()}};
  while (!pending.empty()) {
    const auto index = static_cast<unsigned>(m_nodes.size());
    const node& next = m_nodes.emplace_back(std::move(pending.back()));
    pending.pop_back();
    if (next.block == nullptr) {
      m_tails[next.tail_of] = index;
      continue;
    }
    m_indices[next.block] = index;
    if (llvm::Loop* loop = loop_headed_by(next.block)) pending.push_back({.tail_of = loop, .parent = index});
    for (BasicBlock* child : llvm::reverse(children[next.block])) pending.push_back({.block = child, .parent = index});
  }
  m_nodes.emplace_back();
}

void linearisation::check_premises(const llvm::Function& function) const {
  for (const BasicBlock& block : function) {
    FALX_CHECK(m_indices.contains(&block));
    FALX_CHECK(llvm::isa<llvm::BranchInst, llvm::ReturnInst, llvm::UnreachableInst>(block.getTerminator()));
    for (const BasicBlock* successor : llvm::successors(&block)) {
      const llvm::Loop* loop = loop_headed_by(successor);
      FALX_CHECK(index_of(successor) > index_of(&block) || (loop != nullptr && loop->getLoopLatch() == &block));
    }
  }
  for (const llvm::Loop* loop : m_loops.getLoopsInPreorder())
    FALX_CHECK(loop->isLoopSimplifyForm() && loop->isLCSSAForm(m_dominators));
}

bool linearisation::takes_parents_lanes(unsigned index) const {
  llvm::BitVector seen(index);
  llvm::SmallVector<unsigned> pending = targets_of(m_nodes[index].parent);
  while (!pending.empty()) {
    const unsigned reached = pending.pop_back_val();
    if (reached > index) return false;
    if (reached == index || seen.test(reached)) continue;
    seen.set(reached);
    llvm::append_range(pending, targets_of(reached));
  }
  return true;
}

llvm::Loop* linearisation::loop_headed_by(const BasicBlock* block) const {
  return m_loops.isLoopHeader(block) ? m_loops.getLoopFor(block) : nullptr;
}

llvm::SmallVector<unsigned, 2> linearisation::targets_of(unsigned index) const {
  const BasicBlock* block = m_nodes[index].block;
  if (block == nullptr) return {};
  if (llvm::isa<llvm::ReturnInst>(block->getTerminator())) return {static_cast<unsigned>(m_nodes.size() - 1)};
  llvm::SmallVector<unsigned, 2> targets;
  for (const BasicBlock* successor : llvm::successors(block))
    targets.push_back(index_of(successor) > index ? index_of(successor) : m_tails.lookup(loop_headed_by(successor)));
  return targets;
}

void linearisation::plan(llvm::function_ref<bool(const llvm::Instruction&)> diverges) {
  while (!try_plan(diverges)) {
  }
}

void linearisation::go_on(llvm::BitVector waiting) {
  const int next = waiting.find_first();
  if (next >= 0) m_nodes[next].waiting |= waiting.reset(next);
}

/// A loop diverges if lanes can leave it while others are still inside.
bool linearisation::find_divergent_loops(unsigned index, bool divergent_branch) {
  const node& from = m_nodes[index];
  bool found = false;
  for (const llvm::Loop* loop = m_loops.getLoopFor(from.block); loop != nullptr; loop = loop->getParentLoop()) {
    const bool others_inside = from.waiting.find_first_in(0, m_tails.lookup(loop) + 1) >= 0;
    if ((divergent_branch || others_inside) && loop->isLoopExiting(from.block))
      found |= m_divergent.insert(loop).second;
  }
  return found;
}

/// Returns false if it found another divergent loop, which invalidates the nodes that it had already planned.
bool linearisation::try_plan(llvm::function_ref<bool(const llvm::Instruction&)> diverges) {
  for (node& each : m_nodes) each.waiting = llvm::BitVector(m_nodes.size());
  bool settled = true;
  for (unsigned index = 0; index < m_nodes.size(); ++index) {
    node& current = m_nodes[index];
    if (current.block == nullptr) {
      go_on(current.waiting);
      continue;
    }
    if (const llvm::Loop* loop = loop_headed_by(current.block); m_divergent.contains(loop)) {
      llvm::SmallVector<BasicBlock*> exits;
      loop->getExitBlocks(exits);
      for (const BasicBlock* exit : exits) current.waiting.set(index_of(exit));
      current.waiting.set(m_tails.lookup(loop));
    }
    const bool divergent = diverges(*current.block->getTerminator());
    settled &= !find_divergent_loops(index, divergent);

    const auto targets = targets_of(index);
    llvm::BitVector waiting = current.waiting;
    for (const unsigned target : targets) {
      m_nodes[target].merges |= waiting.test(target);
      if (divergent)
        waiting.set(target);
      else
        go_on(llvm::BitVector(waiting).set(target));
    }
    if (divergent || targets.empty()) go_on(waiting);
  }
  return settled;
}

} // namespace falx::lowering::host

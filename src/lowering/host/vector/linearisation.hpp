#pragma once

// The order in which a gang visits a function's blocks: partial linearisation (Moll and Hack, PLDI 2018).
//
// The gang always continues at the earliest block where lanes may be waiting. A uniform branch therefore stays a
// branch, and lanes that diverge reconverge as soon as they can.

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace falx::lowering::host {

class linearisation {
public:
  /// A node is a block, or the tail of a loop, which stands for its back edge. The last node stands for the function's
  /// exit.
  struct node {
    llvm::BasicBlock* block = nullptr;
    llvm::Loop* tail_of = nullptr;
    /// The nearest dominator that is not inside a loop which excludes this node.
    unsigned parent = 0;
    bool has_parents_lanes = false; ///< Every lane that passes the parent comes here in the same iteration.

    llvm::BitVector waiting; ///< The later nodes where lanes may wait while this one runs.
    bool merges = false;     ///< Lanes may arrive at different times.
  };

  /// Checks that the function is reducible, has no switches and only reachable blocks, and that its loops are in
  /// simplified and closed (LCSSA) form.
  explicit linearisation(llvm::Function& function);

  /// Computes where lanes may wait. A terminator that was divergent in one call must be so in every later call.
  void plan(llvm::function_ref<bool(const llvm::Instruction&)> diverges);

  const std::vector<node>& nodes() const { return m_nodes; }
  unsigned index_of(const llvm::BasicBlock* block) const { return m_indices.lookup(block); }
  const node& node_of(const llvm::BasicBlock* block) const { return m_nodes[index_of(block)]; }
  /// The nodes that a block's successors stand for, in their order.
  llvm::SmallVector<unsigned, 2> targets_of(unsigned index) const;
  /// The loop that this block heads, if any.
  llvm::Loop* loop_headed_by(const llvm::BasicBlock* block) const;
  llvm::Loop* loop_around(const llvm::BasicBlock* block) const { return m_loops.getLoopFor(block); }
  /// Whether lanes may leave the loop at different times.
  bool diverges(const llvm::Loop* loop) const { return m_divergent.contains(loop); }

private:
  void order(llvm::Function& function);
  void check_premises(const llvm::Function& function) const;
  bool takes_parents_lanes(unsigned index) const;
  bool try_plan(llvm::function_ref<bool(const llvm::Instruction&)> diverges);
  bool find_divergent_loops(unsigned index, bool divergent_branch);
  void go_on(llvm::BitVector waiting);

  llvm::DominatorTree m_dominators;
  llvm::LoopInfo m_loops;
  std::vector<node> m_nodes;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> m_indices;
  llvm::DenseMap<const llvm::Loop*, unsigned> m_tails;
  llvm::SmallPtrSet<const llvm::Loop*, 8> m_divergent;
};

} // namespace falx::lowering::host

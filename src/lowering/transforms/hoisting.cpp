#include "lowering/transforms/hoisting.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering {
namespace {

/// The search for loads covers this many instructions, and an address may be computed this many instructions deep.
constexpr unsigned search_length = 500;
constexpr unsigned deepest_address = 6;

struct flow {
  llvm::DominatorTree dominators;
  llvm::PostDominatorTree post_dominators;
  llvm::SmallVector<llvm::BasicBlock*> order; ///< Reverse post-order: each cycle has an edge that goes back in it.
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions;

  explicit flow(llvm::Function& function)
      : dominators(function), post_dominators(function),
        order(llvm::to_vector(llvm::ReversePostOrderTraversal(&function))) {
    for (const auto& [position, block] : llvm::enumerate(order)) positions[block] = position;
  }

  bool is_entered_backwards(const llvm::BasicBlock& block) const {
    return llvm::any_of(llvm::predecessors(&block), [&](const llvm::BasicBlock* from) {
      return positions.lookup(from) >= positions.lookup(&block);
    });
  }
};

/// Walks forward from one block, and hoists the loads that it finds into that block.
class collector {
public:
  collector(llvm::BasicBlock& destination, const flow& known, const hoisting_rules& rules)
      : m_destination(destination), m_flow(known), m_rules(rules) {}

  /// Returns whether it moved any.
  bool run() && {
    for (llvm::BasicBlock* block = cross_branch(m_destination); block != nullptr; block = cross_branch(*block))
      for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
        if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction); load != nullptr && suits(*load)) {
          move(*load);
          ++m_moved;
        } else if (!pass(instruction)) {
          return m_moved != 0;
        }
      }
    return m_moved != 0;
  }

private:
  /// Returns the block where the paths from `start` join, or null if loads cannot be hoisted from there.
  llvm::BasicBlock* cross_branch(llvm::BasicBlock& start) {
    llvm::BasicBlock* join = m_flow.post_dominators.getNode(&start)->getIDom()->getBlock();
    if (join == nullptr) return nullptr;
    llvm::SmallSetVector<llvm::BasicBlock*, 8> reached(llvm::from_range, llvm::successors(&start));
    for (unsigned next = 0; next < reached.size(); ++next) {
      llvm::BasicBlock* block = reached[next];
      if (block == &start || m_flow.is_entered_backwards(*block)) return nullptr;
      if (block == join) continue;
      if (!llvm::all_of(*block, [&](const llvm::Instruction& each) { return pass(each); })) return nullptr;
      reached.insert_range(llvm::successors(block));
    }
    const auto is_inside = [&](llvm::BasicBlock* from) { return from == &start || reached.contains(from); };
    const auto has_no_other_way_in = [&](llvm::BasicBlock* block) {
      return llvm::all_of(llvm::predecessors(block), is_inside);
    };
    return llvm::all_of(reached, has_no_other_way_in) ? join : nullptr;
  }

  /// Steps over an instruction, and returns whether later loads may still be hoisted.
  bool pass(const llvm::Instruction& instruction) {
    if (++m_distance > search_length) return false;
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction); store != nullptr && store->isSimple()) {
      m_stores.push_back(store);
      return true;
    }
    return llvm::isa<llvm::AssumeInst>(instruction) || !instruction.mayHaveSideEffects();
  }

  bool suits(const llvm::LoadInst& load) const {
    return m_moved < m_rules.most_loads && load.isSimple() && can_compute(load.getPointerOperand()) &&
           llvm::all_of(
               m_stores, [&](const llvm::StoreInst* store) { return m_rules.may_pass(load, *store); }) &&
           m_rules.wants(load, m_destination);
  }

  bool is_at_hand(const llvm::Value* value) const {
    return m_flow.dominators.dominates(value, m_destination.getTerminator());
  }

  bool can_compute(const llvm::Value* value, unsigned depth = 0) const {
    if (is_at_hand(value)) return true;
    return depth < deepest_address && llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(value) &&
           llvm::all_of(
               llvm::cast<llvm::User>(value)->operand_values(),
               [&](const llvm::Value* operand) { return can_compute(operand, depth + 1); });
  }

  void move(llvm::Instruction& instruction) {
    for (llvm::Value* operand : instruction.operand_values())
      if (!is_at_hand(operand)) move(*llvm::cast<llvm::Instruction>(operand));
    instruction.moveBefore(m_destination.getTerminator()->getIterator());
  }

  llvm::BasicBlock& m_destination;
  const flow& m_flow;
  const hoisting_rules& m_rules;
  llvm::SmallVector<const llvm::StoreInst*> m_stores; ///< The stores that have been stepped over.
  unsigned m_distance = 0;
  unsigned m_moved = 0;
};

} // namespace

llvm::SmallVector<llvm::BasicBlock*> hoist_loads(llvm::Function& function, const hoisting_rules& rules) {
  llvm::SmallVector<llvm::BasicBlock*> destinations;
  if (function.size() < 3) return destinations;
  const flow known(function);
  for (llvm::BasicBlock* block : known.order)
    if (collector(*block, known, rules).run()) destinations.push_back(block);
  return destinations;
}

} // namespace falx::lowering

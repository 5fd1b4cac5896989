#include "lowering/host/passes/keep_in_step.hpp"

#include "lowering/builtins.hpp"
#include "lowering/host/common/shared_accesses.hpp"
#include "lowering/host/passes/turns.hpp"
#include "lowering/host/vector/spin_loops.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::host {
namespace {

constexpr unsigned any_access = access::read | access::write | access::atomic;

/// Whether the order of two work-items' accesses can matter. Atomics promise no order among themselves.
bool conflict(unsigned first, unsigned second) {
  const unsigned both = (first | second) & any_access;
  return (first & any_access) != 0 && (second & any_access) != 0 && both != access::read && both != access::atomic;
}

void inline_sharing_calls(Function& body, shared_accesses& accesses) {
  llvm::SmallVector<llvm::CallBase*> pending = instructions_of<llvm::CallBase>(body);
  while (!pending.empty()) {
    llvm::CallBase* call = pending.pop_back_val();
    const Function* callee = call->getCalledFunction();
    if (callee == nullptr || callee->isDeclaration() || (accesses.of(*call) & ~access::read) == 0 ||
        accesses.is_recursive(*callee))
      continue;
    llvm::InlineFunctionInfo inlined;
    llvm::InlineFunction(*call, inlined, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
    pending.append(inlined.InlinedCallSites);
  }
}

/// Numbers the code in the order in which a gang would run it, with each cycle in one piece, and finds where to yield.
class planner {
public:
  planner(Function& body, shared_accesses& accesses)
      : m_accesses(accesses), m_dominators(body), m_waiting_headers(headers_of_waiting_cycles(body)) {
    m_cycles.compute(body);
    const auto blocks = llvm::to_vector(llvm::ReversePostOrderTraversal(&body));
    visit_blocks(blocks, nullptr);
  }

  bool apply() {
    if (!m_is_needed) return false;
    const unsigned end = m_position + 1;
    for (const auto& [latch, header, position, may_wait] : m_back_edges) {
      const bool can_split = llvm::isa<llvm::BranchInst, llvm::SwitchInst>(latch->getTerminator());
      builder b((can_split ? llvm::SplitBlockPredecessors(header, {latch}, ".again") : latch)->getTerminator());
      const std::uint32_t usual = priority_at(position, end, false);
      emit_yield(b, may_wait ? emit_polling_priority(b, usual) : b.getInt32(usual));
    }
    for (const auto& [instruction, position] : m_yields) {
      const std::uint32_t priority = priority_at(position, end, builtin_called(*instruction) == builtin::tangle);
      builder b(instruction);
      if (is_subset_collective(*instruction))
        lower_subset_collective(llvm::cast<llvm::CallInst>(*instruction), priority);
      else
        emit_yield(b, b.getInt32(priority));
    }
    return true;
  }

private:
  struct back_edge {
    BasicBlock* latch;
    BasicBlock* header;
    unsigned position;
    bool may_wait;
  };

  struct open_cycle {
    unsigned start = 0;
    unsigned exposed = 0; ///< The accesses that an iteration may make before it first waits.
    bool has_opaque_poll = false;
  };

  /// Visits the blocks of a cycle, or of the function, which are given in reverse post-order.
  void visit_blocks(llvm::ArrayRef<BasicBlock*> blocks, const llvm::Cycle* outer) {
    for (BasicBlock* block : blocks) {
      if (m_last_wait.contains(block)) continue;
      const llvm::Cycle* cycle = m_cycles.getCycle(block);
      if (cycle == outer) {
        visit_block(*block);
        continue;
      }
      while (cycle->getParentCycle() != outer) cycle = cycle->getParentCycle();
      visit_cycle(llvm::filter_to_vector(blocks, [&](const BasicBlock* each) { return cycle->contains(each); }),
                  *cycle);
    }
  }

  void visit_cycle(llvm::ArrayRef<BasicBlock*> blocks, const llvm::Cycle& cycle) {
    m_open.push_back({.start = ++m_position});
    visit_blocks(blocks, &cycle);
    const open_cycle seen = m_open.pop_back_val();
    BasicBlock* header = cycle.getHeader();
    const bool may_wait = seen.has_opaque_poll || m_waiting_headers.contains(header);
    const auto latches = llvm::filter_to_vector(
        blocks, [&](BasicBlock* each) { return llvm::is_contained(llvm::successors(each), header); });
    const bool iterations_conflict = llvm::any_of(latches, [&](BasicBlock* latch) {
      return conflict(accesses_since(std::max(m_last_wait[latch], seen.start)), seen.exposed);
    });
    m_is_needed |= iterations_conflict;
    if (!iterations_conflict && !may_wait && m_last_yield < seen.start) return;
    m_last_yield = ++m_position;
    for (BasicBlock* latch : latches) m_back_edges.push_back({latch, header, m_position, may_wait});
  }

  /// The position of the last wait that every work-item passes on its way to the block. One inside a cycle counts only
  /// within that cycle, because a work-item that has left it must still wait for the others' later iterations.
  unsigned wait_before(BasicBlock& block) const {
    for (const llvm::DomTreeNode* node = m_dominators.getNode(&block)->getIDom(); node; node = node->getIDom())
      if (const llvm::Cycle* cycle = m_cycles.getCycle(node->getBlock()); cycle == nullptr || cycle->contains(&block))
        return m_last_wait.lookup(node->getBlock());
    return 0;
  }

  /// Accesses on other paths count too, since other work-items may take those.
  unsigned accesses_since(unsigned position) const {
    unsigned found = 0;
    for (const auto& [bit, last] : llvm::enumerate(m_last_access)) found |= last > position ? 1U << bit : 0;
    return found;
  }

  void visit_block(BasicBlock& block) {
    unsigned last_wait = wait_before(block);
    for (Instruction& each : block) {
      const unsigned effects = m_accesses.of(each);
      if (is_subset_collective(each) || conflict(accesses_since(last_wait), effects)) {
        last_wait = m_last_yield = ++m_position;
        m_yields.emplace_back(&each, m_position);
        m_is_needed = true;
      } else if (is_collective(each)) {
        last_wait = ++m_position;
      }
      if (effects == 0) continue;
      ++m_position;
      for (const auto& [bit, last] : llvm::enumerate(m_last_access))
        if ((effects >> bit & 1) != 0) last = m_position;
      for (open_cycle& cycle : m_open) {
        if (last_wait < cycle.start) cycle.exposed |= effects;
        cycle.has_opaque_poll |= (effects & access::poll) != 0 && llvm::isa<llvm::CallBase>(each);
      }
    }
    m_last_wait[&block] = last_wait;
  }

  shared_accesses& m_accesses;
  llvm::DominatorTree m_dominators;
  llvm::CycleInfo m_cycles;
  llvm::SmallPtrSet<const BasicBlock*, 4> m_waiting_headers;

  unsigned m_position = 0;
  unsigned m_last_yield = 0;
  std::array<unsigned, 3> m_last_access{};                 ///< The positions of the last read, write and atomic.
  llvm::DenseMap<const BasicBlock*, unsigned> m_last_wait; ///< For the end of each block that has been visited.
  llvm::SmallVector<open_cycle> m_open;

  bool m_is_needed = false; ///< It stays false if the only yields would be those of loops that may wait.
  std::vector<std::pair<Instruction*, unsigned>> m_yields;
  std::vector<back_edge> m_back_edges;
};

} // namespace

bool keep_in_step(Function& body, const kernel_body& facts) {
  if (!facts.sees_sub_groups) return false;
  shared_accesses accesses(body, facts.has_own_local_memory);
  if (llvm::none_of(llvm::instructions(body), [&](const Instruction& each) {
        return is_subset_collective(each) || (accesses.of(each) & access::write) != 0;
      }))
    return false;
  llvm::EliminateUnreachableBlocks(body);
  inline_sharing_calls(body, accesses);
  return planner(body, accesses).apply();
}

} // namespace falx::lowering::host

#include "lowering/host/vector/spin_loops.hpp"

#include "lowering/analysis/accesses.hpp"
#include "lowering/analysis/loop_facts.hpp"
#include "lowering/builtins.hpp"
#include "lowering/host/common/body.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::lowering::host {
namespace {

using namespace llvm::PatternMatch;
using instruction_list = llvm::SmallVector<Instruction*>;

/// A loop of at most this many iterations is cheap, even if it waits in vain throughout.
constexpr unsigned most_polls = 1024;

/// Whether this may read what another work-item writes meanwhile. Volatile local memory does not count, because code
/// that uses it relies on lanes running in lockstep.
bool reads_from_others(const Instruction& each) {
  if (each.use_empty()) return false;
  if (each.isAtomic()) return true;
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&each);
  return load != nullptr && load->isVolatile() && !is_local(load->getPointerOperand()) &&
         !llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(load->getPointerOperand()));
}

/// Whether the two add the same amount to their integers, or constants of one sign.
bool move_alike(const llvm::AtomicRMWInst& a, const llvm::AtomicRMWInst& b) {
  const auto both = [&](auto pattern) {
    return match(a.getValOperand(), pattern) && match(b.getValOperand(), pattern);
  };
  return a.getOperation() == b.getOperation() &&
         (a.getValOperand() == b.getValOperand() || both(m_StrictlyPositive()) || both(m_Negative()));
}

/// Whether this is an atomic addition to a counter that only moves one way. A lock may add to a counter too, but
/// something then subtracts from it or resets it. Any other atomic or volatile write of the same type could do so.
bool only_advances_counter(const Instruction& read) {
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&read);
  if (update == nullptr || match(update->getValOperand(), m_Zero()) ||
      !llvm::is_contained({llvm::AtomicRMWInst::Add, llvm::AtomicRMWInst::Sub}, update->getOperation()))
    return false;
  return llvm::all_of(llvm::instructions(*read.getFunction()), [&](const Instruction& other) {
    if (!(other.isAtomic() || other.isVolatile()) || llvm::isa<llvm::LoadInst>(other) ||
        other.getAccessType() != update->getType())
      return true;
    const auto* twin = llvm::dyn_cast<llvm::AtomicRMWInst>(&other);
    return twin != nullptr && move_alike(*twin, *update);
  });
}

/// Whether the value depends on a phi in the header of the loop.
bool changes_each_round(const Value& value, const llvm::Loop& loop) {
  llvm::SmallSetVector<const Value*, 16> sources;
  sources.insert(&value);
  for (unsigned next = 0; next < sources.size(); ++next) {
    const auto* source = llvm::dyn_cast<Instruction>(sources[next]);
    if (source == nullptr || !loop.contains(source)) continue;
    if (llvm::isa<llvm::PHINode>(source) && source->getParent() == loop.getHeader()) return true;
    sources.insert_range(source->operand_values());
  }
  return false;
}

/// Recognises the lock-free loop around one compare-and-swap.
class retry_loop {
public:
  retry_loop(const llvm::Loop& loop, const llvm::AtomicCmpXchgInst& swap) : m_loop(loop), m_swap(swap) {}

  bool repeats_only_after_change(const llvm::DominatorTree& dominators) const {
    const BasicBlock* latch = m_loop.getLoopLatch();
    return latch != nullptr && m_loop.isLoopInvariant(m_swap.getPointerOperand()) && expects_latest_value() &&
           llvm::any_of(m_loop.blocks(), [&](const BasicBlock* block) {
             return dominators.dominates(block, latch) && leaves_on_success(*block->getTerminator());
           });
  }

private:
  static Value* bits_of(Value* value) {
    while (match(value, m_BitCast(m_Value())) || llvm::isa<llvm::PtrToIntInst, llvm::IntToPtrInst>(value))
      value = llvm::cast<Instruction>(value)->getOperand(0);
    return value;
  }
  Value* expected() const { return bits_of(m_swap.getOperand(1)); }
  bool is_success(Value* value) const { return match(value, m_ExtractValue<1>(m_Specific(&m_swap))); }

  /// Whether this is what the swap found in memory, at least where it failed.
  bool is_found(Value* value) const {
    value = bits_of(value);
    if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(value))
      return is_success(choice->getCondition()) && bits_of(choice->getTrueValue()) == expected() &&
             is_found(choice->getFalseValue());
    return match(value, m_ExtractValue<0>(m_Specific(&m_swap)));
  }

  bool is_read_again(Value* value) const {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(bits_of(value));
    return load != nullptr && m_loop.contains(load) && load->getPointerOperand() == m_swap.getPointerOperand();
  }

  bool expects_latest_value() const {
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(expected());
    if (phi == nullptr || phi->getParent() != m_loop.getHeader()) return is_read_again(expected());
    Value* next = phi->getIncomingValueForBlock(m_loop.getLoopLatch());
    return is_found(next) || is_read_again(next);
  }

  /// Whether the condition has this outcome whenever the swap succeeds.
  bool follows_from_success(Value* condition, bool outcome) const {
    Value* a = nullptr;
    Value* b = nullptr;
    if (match(condition, m_Not(m_Value(a)))) return follows_from_success(a, !outcome);
    if (outcome ? match(condition, m_LogicalOr(m_Value(a), m_Value(b)))
                : match(condition, m_LogicalAnd(m_Value(a), m_Value(b))))
      return follows_from_success(a, outcome) || follows_from_success(b, outcome);
    const auto* test = llvm::dyn_cast<llvm::CmpInst>(condition);
    if (test == nullptr) return outcome && is_success(condition);
    const auto compares = [&](unsigned first) {
      return is_found(test->getOperand(first)) && bits_of(test->getOperand(1 - first)) == expected();
    };
    const llvm::CmpInst::Predicate predicate = outcome ? test->getPredicate() : test->getInversePredicate();
    return llvm::is_contained({llvm::CmpInst::ICMP_EQ, llvm::CmpInst::FCMP_OEQ, llvm::CmpInst::FCMP_UEQ}, predicate) &&
           (compares(0) || compares(1));
  }

  bool leaves_on_success(const Instruction& terminator) const {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
    return branch != nullptr && branch->isConditional() && llvm::any_of(llvm::seq(2U), [&](unsigned side) {
             return !m_loop.contains(branch->getSuccessor(side)) &&
                    follows_from_success(branch->getCondition(), side == 0);
           });
  }

  const llvm::Loop& m_loop;
  const llvm::AtomicCmpXchgInst& m_swap;
};

class wait_finder {
public:
  explicit wait_finder(Function& body) : m_facts(body), m_post_dominators(body) {}

  bool may_wait(const llvm::Cycle& cycle) {
    instruction_list code;
    for (BasicBlock* block : cycle.blocks()) llvm::append_range(code, llvm::make_pointer_range(*block));
    return llvm::none_of(
               code, [](const Instruction* each) { return is_collective(*each) && !is_subset_collective(*each); }) &&
           exit_depends_on_others(cycle, code) && !surely_ends(cycle, code);
  }

private:
  /// A loop that polls one address may have a bound only as a watchdog, which would take for ever to run out.
  bool has_useful_bound(const llvm::Loop& loop, const instruction_list& code) {
    const unsigned most = m_facts.evolution.getSmallConstantMaxTripCount(&loop);
    if (most != 0 && most <= most_polls) return true;
    const auto polls = [&](const Instruction* each) {
      return reads_from_others(*each) && !changes_each_round(*address_of(*each), loop);
    };
    return !llvm::isa<llvm::SCEVCouldNotCompute>(m_facts.evolution.getSymbolicMaxBackedgeTakenCount(&loop)) &&
           llvm::none_of(code, polls);
  }

  bool surely_ends(const llvm::Cycle& cycle, const instruction_list& code) {
    const llvm::Loop* loop = m_facts.loops.getLoopFor(cycle.getHeader());
    if (!cycle.isReducible() || loop == nullptr) return false;
    return has_useful_bound(*loop, code) || llvm::any_of(code, [&](const Instruction* each) {
             const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(each);
             return swap != nullptr && retry_loop(*loop, *swap).repeats_only_after_change(m_facts.dominators);
           });
  }

  /// Propagates the cycle's reads from other work-items through values, memory and branches, to see if they reach an
  /// exit.
  bool exit_depends_on_others(const llvm::Cycle& cycle, const instruction_list& code) const {
    llvm::SetVector<const Instruction*> affected;
    for (const Instruction* each : code)
      if (reads_from_others(*each) && !only_advances_counter(*each)) affected.insert(each);
    bool memory_is_affected = false;
    for (unsigned next = 0; next < affected.size(); ++next) {
      const Instruction& each = *affected[next];
      if (!cycle.contains(each.getParent())) continue;
      for (const llvm::User* user : each.users()) affected.insert(llvm::cast<Instruction>(user));
      if (each.mayWriteToMemory() && !each.isAtomic() && !std::exchange(memory_is_affected, true))
        for (const Instruction* reader : code)
          if (reader->mayReadFromMemory() && !reader->hasMetadata(llvm::LLVMContext::MD_invariant_load))
            affected.insert(reader);
      if (each.isTerminator() && each.getNumSuccessors() > 1 && decides_exit(*each.getParent(), cycle, affected))
        return true;
    }
    return false;
  }

  /// Adds what depends on the block's branch: the code up to where its paths join, and the phis there.
  bool decides_exit(const BasicBlock& branch, const llvm::Cycle& cycle,
                    llvm::SetVector<const Instruction*>& affected) const {
    const BasicBlock* join = m_post_dominators.getNode(&branch)->getIDom()->getBlock();
    llvm::SetVector<const BasicBlock*> reached(llvm::from_range, llvm::successors(&branch));
    for (unsigned next = 0; next < reached.size(); ++next) {
      const BasicBlock* block = reached[next];
      if (!cycle.contains(block)) return true;
      for (const Instruction& each : *block)
        if (block != join || llvm::isa<llvm::PHINode>(each)) affected.insert(&each);
      if (block != join) reached.insert_range(llvm::successors(block));
    }
    return false;
  }

  loop_facts m_facts;
  llvm::PostDominatorTree m_post_dominators;
};

} // namespace

llvm::SmallPtrSet<const BasicBlock*, 4> headers_of_waiting_cycles(Function& body) {
  llvm::SmallPtrSet<const BasicBlock*, 4> headers;
  if (llvm::none_of(llvm::instructions(body), reads_from_others)) return headers;
  llvm::CycleInfo cycles;
  cycles.compute(body);
  wait_finder finder(body);
  for (const llvm::Cycle* outermost : cycles.toplevel_cycles())
    for (const llvm::Cycle* cycle : llvm::depth_first(outermost))
      if (finder.may_wait(*cycle)) headers.insert(cycle->getHeader());
  return headers;
}

} // namespace falx::lowering::host

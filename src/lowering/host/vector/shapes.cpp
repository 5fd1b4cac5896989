#include "lowering/host/vector/shapes.hpp"

#include "lowering/builtins.hpp"
#include "lowering/host/vector/strides.hpp"

namespace falx::lowering::host {
namespace {

shape join(shape a, shape b) {
  if (!a.linear || !b.linear || a.stride != b.stride) return shape::varying();
  return {.stride = a.stride, .guessed = a.guessed || b.guessed};
}

/// Whether the instruction gives all lanes the same result for the same operands.
bool is_repeatable(const Instruction& instruction, shape_sources::stable_reads stable) {
  using enum shape_sources::stable_reads;
  if (stable == all && llvm::isa<llvm::LoadInst>(instruction)) return true;
  if (instruction.mayWriteToMemory()) return false; // LLVM counts atomic and volatile loads as writes.
  return stable != invariant || !instruction.mayReadFromMemory() ||
         instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load);
}

} // namespace

shapes::shapes(Function& function, shape_sources sources)
    : m_sources(std::move(sources)), m_order(function), m_shapes(m_sources.seeds) {
  do m_order.plan([this](const Instruction& terminator) { return diverges(terminator); });
  while (refine());
}

bool shapes::diverges(const Instruction& terminator) const {
  return terminator.getNumSuccessors() > 1 && !of(terminator.getOperand(0)).uniform();
}

/// Runs one round of an optimistic fixed-point iteration, in which shapes start uniform and only become more general.
bool shapes::refine() {
  bool changed = false;
  for (const linearisation::node& node : m_order.nodes()) {
    if (node.block == nullptr) continue;
    for (const Instruction& instruction : *node.block) {
      if (instruction.getType()->isVoidTy() || llvm::isa<llvm::AllocaInst>(instruction)) continue;
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
      const shape found = phi != nullptr ? of_phi(*phi) : of_instruction(instruction);
      const auto [entry, is_new] = m_shapes.try_emplace(&instruction, found);
      const shape joined = join(entry->second, found);
      changed |= is_new || joined != entry->second;
      entry->second = joined;
    }
  }
  return changed;
}

/// The lanes usually all come one way, as they do past a test for the edge of an array.
shape shapes::of_merge(const llvm::PHINode& phi) const {
  if (!m_sources.guesses || !m_sources.follows_strides || phi.getNumIncomingValues() < 2 ||
      !phi.getType()->isIntegerTy() || m_order.loop_headed_by(phi.getParent()) != nullptr)
    return shape::varying();
  for (const Value* incoming : phi.incoming_values())
    if (const shape given = of(incoming); given.linear && given.stride > 0)
      return {.stride = given.stride, .guessed = true};
  return shape::varying();
}

bool shapes::is_observed(const llvm::PHINode& phi) const {
  const shape own = of(&phi);
  const auto differs = [&](const Value* each) {
    return !llvm::isa<llvm::UndefValue>(each) && !join(own, of(each)).linear;
  };
  return own.linear && (m_order.node_of(phi.getParent()).merges || llvm::any_of(phi.incoming_values(), differs));
}

shape shapes::of_phi(const llvm::PHINode& phi) const {
  if (m_order.node_of(phi.getParent()).merges) return of_merge(phi);
  std::optional<shape> all;
  for (const Value* incoming : phi.incoming_values()) {
    const bool not_reached_yet =
        llvm::isa<Instruction>(incoming) && !m_shapes.contains(incoming) && !llvm::isa<llvm::AllocaInst>(incoming);
    if (not_reached_yet || llvm::isa<llvm::UndefValue>(incoming)) continue;
    all = all ? join(*all, of(incoming)) : of(incoming);
  }
  return all && !all->linear ? of_merge(phi) : all.value_or(shape{});
}

shape shapes::of_instruction(const Instruction& instruction) const {
  const auto is_uniform = [this](const Value* operand) { return of(operand).uniform(); };
  if (const auto which = builtin_called(instruction))
    return which == builtin::ballot || llvm::any_of(llvm::cast<llvm::CallInst>(instruction).args(), is_uniform)
               ? shape{}
               : shape::varying();
  if (!is_repeatable(instruction, m_sources.stable)) return shape::varying();
  if (llvm::all_of(instruction.operands(), is_uniform)) return {};
  const shape found = m_sources.follows_strides ? stride_rule_of(instruction, *this).result : shape::varying();
  return found.guessed && !m_sources.guesses ? shape::varying() : found;
}

} // namespace falx::lowering::host

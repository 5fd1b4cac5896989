// Masks and phis are passed between blocks through allocas, which are promoted to registers at the end. Each block has
// one for its mask, and one for each part of each phi.

#include "lowering/host/vector/vectorise.hpp"

#include "lowering/builtins.hpp"
#include "lowering/host/common/body.hpp"
#include "lowering/host/common/long_code.hpp"
#include "lowering/host/vector/memory.hpp"
#include "lowering/host/vector/speculation.hpp"
#include "support/check.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::lowering::host {
namespace {

using llvm::AllocaInst;
using node = linearisation::node;

std::uint64_t padded_size(const AllocaInst& memory) {
  return llvm::alignTo(*memory.getAllocationSize(memory.getDataLayout()), memory.getAlign());
}

bool is_hint(const Instruction& instruction) {
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return intrinsic != nullptr && intrinsic->getType()->isVoidTy() &&
         (intrinsic->isAssumeLikeIntrinsic() || intrinsic->getIntrinsicID() == llvm::Intrinsic::prefetch);
}

class vectoriser {
public:
  vectoriser(Function& body, const gang_layout& layout, const processor& target, const options& settings)
      : m_body(body), m_layout(layout), m_known(body, sources_of(body, layout, settings)), m_order(m_known.order()),
        m_states(m_order.nodes().size()), g(body, m_known, target, settings), m_accesses(g) {}

  gang_costs run() {
    const auto originals = llvm::to_vector(llvm::make_pointer_range(m_body));
    g.SetInsertPoint(BasicBlock::Create(m_body.getContext(), "gang", &m_body, originals.front()));
    declare_variables();
    start_gang();
    for (unsigned index = 0; index < m_states.size(); ++index) emit_node(index);
    llvm::DeleteDeadBlocks(originals);
    promote_variables(m_body, m_variables);
    return g.costs;
  }

private:
  struct node_state {
    BasicBlock* entry = nullptr;
    AllocaInst* arriving = nullptr; ///< Holds the mask. It is null if that is the parent's.
    Value* mask = nullptr;
    bool may_be_empty = false;
    llvm::SmallVector<unsigned, 2> children;
  };

  struct phi_variables {
    AllocaInst* first = nullptr;
    AllocaInst* holds = nullptr;
    llvm::SmallVector<AllocaInst*, 1> parts;
  };

  AllocaInst* variable(Type* type) { return m_variables.emplace_back(g.variable(type)); }

  void declare_variables() {
    for (const auto& [index, each] : llvm::enumerate(m_order.nodes())) {
      node_state& state = m_states[index];
      state.entry = g.new_block(each.block != nullptr ? each.block->getName() : "tail");
      if (index == 0 || index + 1 == m_states.size()) continue;
      m_states[each.parent].children.push_back(index);
      if (each.block == nullptr) {
        if (m_order.diverges(each.tail_of)) state.arriving = variable(g.wide(g.getInt1Ty()));
        continue;
      }
      if (!each.has_parents_lanes || m_order.diverges(m_order.loop_headed_by(each.block)))
        state.arriving = variable(g.wide(g.getInt1Ty()));
      for (const llvm::PHINode& phi : each.block->phis()) {
        const shape value_shape = m_known.of(&phi);
        phi_variables& made = m_phis[&phi];
        const bool is_passed_on = value_shape.linear && !m_known.is_observed(phi);
        if (is_passed_on) made.first = variable(phi.getType());
        if (is_passed_on && value_shape.guessed) made.holds = variable(g.getInt1Ty());
        if (!value_shape.exact())
          for (const leaf& part : leaves_of(phi.getType(), g.layout)) made.parts.push_back(variable(g.wide(part.type)));
      }
    }
  }

  void start_gang() {
    Value* local_id = m_body.getArg(parameter::local_id);
    g[local_id].first = g.CreateAnd(local_id, -std::int64_t{g.width});
    g[m_body.getArg(parameter::sub_group_lane)].first = g.getInt32(0);
    g.entry_mask = m_layout.whole
                       ? g.all_lanes()
                       : g.CreateICmpSLT(g.steps(g.getInt32Ty(), 1), g.splat(m_body.getArg(parameter::sub_group_size)));
    g.CreateBr(m_states.front().entry);
  }

  BasicBlock* next_entry(const llvm::BitVector& waiting) const { return m_states[waiting.find_first()].entry; }

  /// Branches to the earliest node where lanes may wait. `arrival` is a node that certainly has lanes, or -1.
  void go_on(const llvm::BitVector& waiting, int arrival = -1) {
    note_route(waiting, arrival);
    g.CreateBr(next_entry(waiting));
  }

  void note_route(const llvm::BitVector& waiting, int arrival = -1) {
    if (waiting.find_first() != arrival) m_states[waiting.find_first()].may_be_empty = true;
  }

  void emit_node(unsigned index) {
    const node& current = m_order.nodes()[index];
    g.SetInsertPoint(m_states[index].entry);
    if (current.block != nullptr)
      emit_block(index);
    else if (current.tail_of != nullptr)
      emit_tail(index);
    else
      g.CreateRet(g.getInt32(kernel_finished));
  }

  void emit_tail(unsigned index) {
    const node& tail = m_order.nodes()[index];
    const node_state& header = m_states[tail.parent];
    if (m_states[index].arriving == nullptr) {
      g.CreateBr(header.entry);
      return;
    }
    Value* staying = g.get(m_states[index].arriving);
    g.set(header.arriving, staying);
    note_route(tail.waiting);
    g.CreateCondBr(g.any(staying), header.entry, next_entry(tail.waiting));
  }

  bool needs_lanes(unsigned index) const {
    const BasicBlock& block = *m_order.nodes()[index].block;
    const Instruction& terminator = *block.getTerminator();
    const auto targets = m_order.targets_of(index);
    if (targets.empty() || (targets.size() > 1 && !m_known.diverges(terminator))) return true;
    if (const BasicBlock* next = m_order.nodes()[targets[0]].block; next != nullptr && m_order.loop_headed_by(next))
      return true;
    return !is_enabled(g.settings, "speculate-blocks") || !may_run_empty(block, m_known);
  }

  /// Computes the block's mask. If that may be empty and the block cannot be speculated, emits a branch around the
  /// block and its descendants.
  void enter_block(unsigned index) {
    const node& current = m_order.nodes()[index];
    node_state& state = m_states[index];
    const node_state& parent = m_states[current.parent];
    g.mask = state.mask = index == 0 ? g.entry_mask : state.arriving != nullptr ? g.get(state.arriving) : parent.mask;
    if (current.has_parents_lanes) state.may_be_empty = parent.may_be_empty;
    if (current.waiting.none()) state.may_be_empty = false;
    if (state.may_be_empty && needs_lanes(index)) {
      BasicBlock* active = g.new_block("active");
      note_route(current.waiting);
      g.CreateCondBr(g.any(g.mask), active, next_entry(current.waiting));
      g.SetInsertPoint(active);
      state.may_be_empty = false;
    }
    g.may_be_empty = state.may_be_empty;
  }

  /// Clears the masks and phis of the node's children, which may hold values from an earlier iteration.
  void reset_children(unsigned index) {
    for (const unsigned child : m_states[index].children) {
      if (AllocaInst* arriving = m_states[child].arriving)
        g.set(arriving, llvm::Constant::getNullValue(arriving->getAllocatedType()));
      if (const BasicBlock* block = m_order.nodes()[child].block)
        for (const llvm::PHINode& phi : block->phis()) {
          const phi_variables& own = m_phis[&phi];
          for (AllocaInst* each : llvm::concat<AllocaInst* const>(own.parts, std::array{own.first, own.holds}))
            if (each != nullptr) g.set(each, llvm::PoisonValue::get(each->getAllocatedType()));
        }
    }
  }

  void emit_block(unsigned index) {
    BasicBlock& block = *m_order.nodes()[index].block;
    enter_block(index);
    reset_children(index);
    for (Instruction& original : block) {
      g.SetCurrentDebugLocation(original.getDebugLoc());
      if (original.isTerminator())
        leave_block(index);
      else if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&original))
        read_phi(*phi);
      else if (!is_hint(original))
        emit_instruction(original);
    }
    FALX_CHECK(!m_accesses.has_deferred_stores());
  }

  void read_phi(const llvm::PHINode& phi) {
    const phi_variables& own = m_phis[&phi];
    gang_value& value = g[&phi];
    if (own.first != nullptr) value.first = g.get(own.first);
    if (own.holds != nullptr) value.holds = g.get(own.holds);
    for (AllocaInst* part : own.parts) value.parts.push_back(g.get(part));
    if (!m_known.is_observed(phi)) return;
    value.first = g.CreateFreeze(g.CreateExtractElement(value.parts.front(), std::uint64_t{0}));
    value.holds =
        g.in_all_active(g.CreateICmpEQ(value.parts.front(), g.stepping(value.first, m_known.of(&phi).stride)));
  }

  /// Adds lanes to the mask of one of a block's successors, and sets their values in its phis.
  void send(unsigned from, unsigned successor, Value* lanes, bool others_wait) {
    BasicBlock* block = m_order.nodes()[from].block;
    if (llvm::isa<llvm::ReturnInst>(block->getTerminator())) return;
    const unsigned target = m_order.targets_of(from)[successor];
    const bool joins = others_wait && m_order.nodes()[target].block != nullptr;
    if (AllocaInst* arriving = m_states[target].arriving)
      g.set(arriving, joins ? g.CreateOr(g.get(arriving), lanes) : lanes);
    for (const llvm::PHINode& phi : block->getTerminator()->getSuccessor(successor)->phis()) {
      Value* incoming = phi.getIncomingValueForBlock(block);
      const phi_variables& own = m_phis[&phi];
      if (own.first != nullptr) g.set(own.first, g.first(incoming));
      if (own.holds != nullptr) g.set(own.holds, g.both(g.holds(incoming), g.getTrue()));
      if (own.parts.empty()) continue;
      for (const auto& [part, value] : llvm::zip_equal(own.parts, g.parts(incoming)))
        g.set(part, joins ? g.CreateSelect(lanes, value, g.get(part)) : value);
    }
  }

  void leave_block(unsigned index) {
    const node& current = m_order.nodes()[index];
    const Instruction& terminator = *current.block->getTerminator();
    const auto targets = m_order.targets_of(index);
    llvm::BitVector waiting = current.waiting;
    const auto follow = [&](unsigned successor) {
      const unsigned target = targets[successor];
      send(index, successor, g.mask, waiting.test(target));
      go_on(llvm::BitVector(waiting).set(target), m_states[index].may_be_empty ? -1 : static_cast<int>(target));
    };
    if (targets.empty()) {
      g.CreateUnreachable();
    } else if (targets.size() == 1) {
      follow(0);
    } else if (!m_known.diverges(terminator)) {
      BasicBlock* edges[] = {g.new_block("true"), g.new_block("false")};
      g.CreateCondBr(g.first(terminator.getOperand(0)), edges[0], edges[1],
                     terminator.getMetadata(llvm::LLVMContext::MD_prof));
      for (const unsigned successor : {0, 1}) {
        g.SetInsertPoint(edges[successor]);
        follow(successor);
      }
    } else {
      Value* condition = g.lanes(terminator.getOperand(0));
      for (const unsigned successor : {0, 1}) {
        send(index, successor, g.where(successor == 0 ? condition : g.CreateNot(condition)),
             waiting.test(targets[successor]));
        waiting.set(targets[successor]);
      }
      go_on(waiting);
    }
  }

  void emit_variable(AllocaInst& original) {
    const std::uint64_t bytes = padded_size(original) * (is_interleaved(original) ? 1 : g.width);
    BasicBlock& entry = m_body.getEntryBlock();
    g[&original].first = new AllocaInst(llvm::ArrayType::get(g.getInt8Ty(), bytes), 0, nullptr, original.getAlign(),
                                        original.getName(), entry.begin());
  }

  /// Whether one copy of the instruction serves all lanes.
  bool runs_once(const Instruction& original) const {
    if (m_accesses.has_joined(original)) return false;
    const bool all_uniform = llvm::all_of(original.operands(), [&](Value* each) { return m_known.of(each).uniform(); });
    if (!original.getType()->isVoidTy()) return all_uniform && m_known.of(&original).uniform();
    return all_uniform && llvm::isa<llvm::StoreInst, llvm::FenceInst, llvm::MemSetInst, llvm::MemCpyInst>(original);
  }

  void emit_instruction(Instruction& original) {
    if (auto* memory = llvm::dyn_cast<AllocaInst>(&original)) return emit_variable(*memory);
    const auto which = builtin_called(original);
    if (which == builtin::sub_group_barrier) return;
    if (which && which != builtin::barrier) return emit_exchange(g, llvm::cast<llvm::CallInst>(original));
    if (which || runs_once(original)) {
      Value* copy = g.copy_for_first(original);
      g[&original].first = copy;
      return;
    }
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&original)) return m_accesses.store(*store);
    const shape value_shape = m_known.of(&original);
    if (value_shape.guessed && original.isIntDivRem()) return emit_guessed_division(original);
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&original)) {
      m_accesses.load(*load);
    } else if (!value_shape.exact() || original.getType()->isVoidTy()) {
      builder::values parts = widen(original);
      g[&original].parts = std::move(parts);
    }
    if (value_shape.linear && !original.getType()->isVoidTy()) emit_first_lane(g, original);
  }

  /// Where the guess holds, the first lane's result gives all the others, and no vector need be divided.
  void emit_guessed_division(Instruction& original) {
    emit_first_lane(g, original);
    const auto from_first = [&] {
      return builder::values{g.stepping(g.first(&original), m_known.of(&original).stride)};
    };
    builder::values parts = g.choose(guess_about(g, &original), from_first, [&] { return widen(original); });
    g[&original].parts = std::move(parts);
  }

  builder::values widen(Instruction& original) {
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&original)) return widen_call(g, *call);
    if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&original)) return widen_atomic(g, *update);
    return widen_arithmetic(g, original);
  }

  Function& m_body;
  gang_layout m_layout;
  shapes m_known;
  const linearisation& m_order;
  std::vector<node_state> m_states;
  gang g;
  access_emitter m_accesses;
  llvm::DenseMap<const llvm::PHINode*, phi_variables> m_phis;
  llvm::SmallVector<AllocaInst*> m_variables;
};

} // namespace

shape_sources sources_of(Function& body, const gang_layout& layout, const options& settings) {
  shape_sources sources;
  sources.follows_strides = is_enabled(settings, "strides");
  sources.guesses = is_enabled(settings, "guess-strides");
  sources.width = layout.width;
  const auto steps = [&](unsigned index, bool aligned) {
    sources.seeds[body.getArg(index)] = {.stride = 1};
    sources.zero_bits[body.getArg(index)] = aligned ? llvm::Log2_32(layout.width) : 0;
  };
  steps(parameter::global_id, layout.whole);
  steps(parameter::local_id, true);
  steps(parameter::sub_group_lane, true);
  if (layout.whole) sources.zero_bits[body.getArg(layout.gang_extent())] = llvm::Log2_32(layout.width);
  for (const AllocaInst* memory : instructions_of<AllocaInst>(body))
    if (!is_interleaved(*memory)) sources.seeds[memory] = {.stride = static_cast<std::int64_t>(padded_size(*memory))};
  return sources;
}

gang_costs vectorise(Function& body, const gang_layout& layout, const processor& target, const options& settings) {
  return vectoriser(body, layout, target, settings).run();
}

} // namespace falx::lowering::host

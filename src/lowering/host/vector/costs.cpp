// Costs are in simple instructions, of which a processor runs about three in a cycle. They were fitted on an AMD Zen 3.

#include "lowering/host/vector/costs.hpp"

#include "lowering/host/common/normalise_flow.hpp"
#include "lowering/host/maths/library.hpp"
#include "lowering/host/maths/maths.hpp"
#include "lowering/host/vector/constant_offsets.hpp"
#include "lowering/host/vector/memory.hpp"
#include "lowering/host/vector/vectorise.hpp"
#include "lowering/steps.hpp"
#include "lowering/transforms/extensions.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace falx::lowering::host {
namespace {

constexpr double iterations_of_loop = 8;
/// A gang stays in a loop until its last lane leaves, so about half of its lanes are active.
constexpr double cost_of_divergence = 2;
/// Scalar code mispredicts the end of such a loop, once for each work-item.
constexpr double cost_of_misprediction = 40;
constexpr double cost_of_division = 15;
constexpr double cost_of_maths = 30;
/// A longer loop keeps the processor busy without a second chain.
constexpr double longest_chained_loop = 40;
constexpr std::size_t longest_doubled_kernel = 400;
constexpr std::size_t longest_plain_kernel = 200;
/// What a gang does once for all its lanes must be this share of a cost this large, to be worth another version.
constexpr double mostly = 0.6;
constexpr double least_worthwhile = 500;

double scalar_cost(const Instruction& each) {
  if (llvm::isa<llvm::PHINode, llvm::GetElementPtrInst, llvm::ZExtInst, llvm::TruncInst, llvm::FreezeInst>(each))
    return 0;
  if (each.isIntDivRem()) return llvm::isa<llvm::Constant>(each.getOperand(1)) ? 4 : cost_of_division;
  if (each.getOpcode() == Instruction::FDiv) return cost_of_division;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&each);
  if (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::sqrt) return cost_of_division;
  return call != nullptr && library_arity(maths_name(*call)) != 0 ? cost_of_maths : 1;
}

class estimator {
public:
  estimator(Function& body, const shapes& known, const processor& target)
      : m_body(body), m_known(known), m_target(target), m_width(target.lanes) {}

  bool prefers_scalar() const {
    const double scalar = m_width * total([&](const Instruction& each) {
                            const bool heads_ragged =
                                each.isTerminator() && is_ragged(m_known.order().loop_headed_by(each.getParent()));
                            return heads_ragged ? cost_of_misprediction / iterations_of_loop : scalar_cost(each);
                          });
    return has_ragged_loop() &&
           total([&](const Instruction& each) {
             return vector_cost(each) * (is_ragged(loop_of(*each.getParent())) ? cost_of_divergence : 1);
           }) > scalar;
  }

  /// Scattered accesses rule it out, since the lanes' cache lines could then outnumber the ways of one cache set.
  bool prefers_two_registers(bool merges_groups) const {
    const auto any = [&](auto test) { return llvm::any_of(llvm::instructions(m_body), test); };
    if (has_ragged_loop() || any([&](const Instruction& each) { return is_scattered(each); })) return false;
    if (any([&](const Instruction& each) { return carried_registers(each) > (m_target.full_masking ? 8 : 4); }))
      return false;
    // Eight lanes fill only half a cache line. Merged groups need no further version, so even a small gain is free.
    if (merges_groups && !m_target.full_masking && m_body.getInstructionCount() <= longest_plain_kernel) return true;
    const double once = total([&](const Instruction& each) { return runs_once(each) ? scalar_cost(each) : 0; });
    const double all = total([&](const Instruction& each) { return vector_cost(each); });
    return (once > mostly * all && all > least_worthwhile) ||
           any([&](const Instruction& each) { return is_long_chain(each); }) ||
           llvm::any_of(m_body,
                        [&](const BasicBlock& each) { return is_chained(m_known.order().loop_headed_by(&each)); });
  }

private:
  const llvm::Loop* loop_of(const BasicBlock& block) const { return m_known.order().loop_around(&block); }

  double total(llvm::function_ref<double(const Instruction&)> cost) const {
    double sum = 0;
    for (const BasicBlock& block : m_body) {
      const llvm::Loop* loop = loop_of(block);
      const double weight = std::pow(iterations_of_loop, loop != nullptr ? loop->getLoopDepth() : 0);
      for (const Instruction& each : block) sum += weight * cost(each);
    }
    return sum;
  }

  bool runs_once(const Instruction& each) const { return !each.getType()->isVoidTy() && m_known.of(&each).linear; }

  bool has_ragged_loop() const {
    return llvm::any_of(m_body,
                        [&](const BasicBlock& each) { return is_ragged(m_known.order().loop_headed_by(&each)); });
  }

  /// Whether the lanes' own data decides when they leave this loop, or one around it.
  bool is_ragged(const llvm::Loop* loop) const {
    if (loop == nullptr) return false;
    llvm::SmallVector<BasicBlock*> exits;
    loop->getExitingBlocks(exits);
    const auto follows_data = [&](const BasicBlock* block) {
      const auto* test = llvm::dyn_cast<Instruction>(block->getTerminator()->getOperand(0));
      return m_known.diverges(*block->getTerminator()) && test != nullptr &&
             !llvm::all_of(test->operands(), [&](const Value* each) { return m_known.of(each).linear; });
    };
    return llvm::any_of(exits, follows_data) || is_ragged(loop->getParentLoop());
  }

  /// The formula for a maths function is one chain of dozens of steps, more than the processor can look ahead.
  bool is_long_chain(const Instruction& each) const {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&each);
    return call != nullptr && library_arity(maths_name(*call)) != 0 && !m_known.of(call).uniform();
  }

  double registers_for(Type* type) const {
    if (!type->isSized()) return 1;
    return std::max(1.0, static_cast<double>(m_body.getDataLayout().getTypeSizeInBits(type)) / 32);
  }

  /// If the instruction ends a loop's header, the registers that the loop carries. Twice as many must leave room to
  /// work.
  double carried_registers(const Instruction& each) const {
    double registers = 0;
    if (each.isTerminator() && m_known.order().loop_headed_by(each.getParent()) != nullptr)
      for (const llvm::PHINode& phi : each.getParent()->phis())
        registers += m_known.of(&phi).linear ? 0 : registers_for(phi.getType());
    return registers;
  }

  bool is_scattered(const Instruction& each) const {
    const Value* address = llvm::getLoadStorePointerOperand(&each);
    if (address == nullptr || llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address))) return false;
    // A stride that is out of line with the elements is a wrong guess, as for a pitch in bytes.
    const shape steps = m_known.of(address);
    return !steps.linear || std::abs(steps.stride) > 4 * longest_record ||
           !llvm::isAligned(llvm::getLoadStoreAlignment(&each), std::abs(steps.stride));
  }

  double vector_cost(const Instruction& each) const {
    if (is_scattered(each)) return m_width * (m_target.full_masking && llvm::isa<llvm::LoadInst>(each) ? 1.5 : 3);
    if (each.isAtomic()) return 3 * m_width;
    if (runs_once(each)) return scalar_cost(each);
    const double registers = registers_for(each.getType());
    if (each.getType()->isIntegerTy(64) && each.isIntDivRem()) return m_width * (3 + scalar_cost(each));
    if (each.getType()->isIntegerTy(64) && each.getOpcode() == Instruction::Mul)
      return registers * (m_target.full_masking ? 3 : 7);
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&each);
    const bool rotates = call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::fshl;
    return registers * (rotates && !m_target.full_masking ? 3 : std::max(1.0, scalar_cost(each)));
  }

  /// Whether this short loop carries a floating-point value, and leaves registers free for twice its live values.
  bool is_chained(const llvm::Loop* loop) const {
    if (loop == nullptr || !loop->isInnermost() || m_known.order().diverges(loop)) return false;
    llvm::SmallPtrSet<const Value*, 16> live;
    for (const llvm::PHINode& phi : loop->getHeader()->phis())
      if (!m_known.of(&phi).linear) live.insert(&phi);
    if (llvm::none_of(live, [](const Value* each) { return each->getType()->isFloatingPointTy(); })) return false;
    double cost = 0;
    for (const BasicBlock* block : loop->blocks())
      for (const Instruction& each : *block) {
        cost += vector_cost(each);
        for (const Value* operand : each.operands())
          if (loop->isLoopInvariant(operand) && !m_known.of(operand).linear) live.insert(operand);
      }
    double registers = 0;
    for (const Value* each : live) registers += registers_for(each->getType());
    return cost <= longest_chained_loop && registers <= (m_target.full_masking ? 10 : 5);
  }

  Function& m_body;
  const shapes& m_known;
  const processor& m_target;
  double m_width;
};

bool has_loop(const Function& body) {
  llvm::SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> edges;
  llvm::FindFunctionBackedges(body, edges);
  return !edges.empty();
}

bool may_run_scalar(const kernel_body& body) {
  return !body.has_barriers && !body.uses(parameter::local_memory) &&
         llvm::none_of(llvm::instructions(*body.function), [](const Instruction& each) { return each.isVolatile(); });
}

} // namespace

llvm::SmallVector<gang_width, 2> choose_widths(const kernel_body& prepared, llvm::ArrayRef<const processor*> targets,
                                               bool merges_groups, const options& settings, pass_runner& passes) {
  llvm::SmallVector<gang_width, 2> widths(targets.size(), gang_width::one_register);
  if (prepared.sees_sub_groups) return widths;
  const bool scalar = is_enabled(settings, "choose-scalar") && has_loop(*prepared.function) && may_run_scalar(prepared);
  const bool doubled = is_enabled(settings, "double-gangs") && !prepared.has_barriers &&
                       prepared.function->getInstructionCount() <= longest_doubled_kernel;
  if (!scalar && !doubled) return widths;

  Function& body = copy_of(*prepared.function);
  restore_extensions(body);
  separate_constant_offsets(body, passes);
  normalise_control_flow(body, passes);
  {
    const shapes known(body, sources_of(body, {.whole = true}, settings));
    for (const auto& [target, width] : llvm::zip_equal(targets, widths)) {
      const estimator costs(body, known, *target);
      if (scalar && costs.prefers_scalar())
        width = gang_width::one_item;
      else if (doubled && costs.prefers_two_registers(merges_groups))
        width = gang_width::two_registers;
    }
  }
  body.eraseFromParent();
  return widths;
}

} // namespace falx::lowering::host

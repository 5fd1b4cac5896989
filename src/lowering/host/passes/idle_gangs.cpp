#include "lowering/host/passes/idle_gangs.hpp"

#include "image/host_abi.hpp"
#include "lowering/host/common/body.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::lowering::host {
namespace {

using namespace llvm::PatternMatch;

constexpr unsigned search_depth = 10;

/// How values change from one gang of a row to the next, among gangs that take the same path and change no memory.
/// Vectors are compared lane by lane.
class trends {
public:
  explicit trends(Function& body) : m_body(body) {
    for (const unsigned index : {parameter::global_id, parameter::local_id, parameter::frame, parameter::sub_group_id,
                                 parameter::sub_group_size})
      m_changing.insert(body.getArg(index));
    m_changing.insert_range(instructions_of<llvm::AllocaInst>(body));
    for (std::size_t next = 0; next < m_changing.size(); ++next) m_changing.insert_range(m_changing[next]->users());
  }

  bool is_fixed(const Value* value) const { return !m_changing.contains(value); }

  /// Whether each bit of a condition or a mask keeps the value `last`, once it has it.
  bool settles(const Value* value, bool last, unsigned depth = 0) const {
    if (is_fixed(value)) return true;
    if (depth == search_depth) return false;
    const auto also = [&](const Value* operand) { return settles(operand, last, depth + 1); };
    const Value* a = nullptr;
    const Value* b = nullptr;
    if (match(value, m_Not(m_Value(a)))) return settles(a, !last, depth + 1);
    if (match(value, m_LogicalOp(m_Value(a), m_Value(b)))) return also(a) && also(b);
    if (match(value, m_BitCast(m_Value(a))) || match(value, m_Freeze(m_Value(a)))) return also(a);
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(value)) return llvm::all_of(phi->incoming_values(), also);
    const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(value);
    if (comparison == nullptr) return false;
    a = comparison->getOperand(0);
    b = comparison->getOperand(1);
    if (!comparison->isEquality()) {
      if (llvm::ICmpInst::isLT(comparison->getPredicate()) || llvm::ICmpInst::isLE(comparison->getPredicate()))
        return last ? closes_in(b, a) : closes_in(a, b);
      return last ? closes_in(a, b) : closes_in(b, a);
    }
    if (!match(b, m_Zero())) return false;
    const bool ends_nonzero = last == (comparison->getPredicate() == llvm::CmpInst::ICMP_NE);
    return (ends_nonzero && rises_to(a)) || settles(a, ends_nonzero, depth + 1);
  }

private:
  static const Value* scalar_of(const Value* value) {
    const Value* scalar = value->getType()->isVectorTy() ? llvm::getSplatValue(value) : nullptr;
    return scalar != nullptr ? scalar : value;
  }

  /// Whether `low < high`, once false, stays so. Only the last gang of a row can have fewer lanes.
  bool closes_in(const Value* low, const Value* high) const {
    if (is_fixed(low)) return scalar_of(high) == m_body.getArg(parameter::sub_group_size);
    return is_fixed(high) && rises_to(low);
  }

  /// A bound on a value that never falls and is never negative, or nothing if it is not known to be such.
  std::optional<std::uint64_t> rises_to(const Value* value, unsigned depth = 0) const {
    value = scalar_of(value);
    if (value == m_body.getArg(parameter::local_id) || value == m_body.getArg(parameter::sub_group_id))
      return image::host_max_group_size;
    const auto* step = llvm::dyn_cast<Instruction>(value);
    if (step == nullptr || depth == search_depth || !step->getType()->isIntOrIntVectorTy()) return std::nullopt;
    if (!llvm::isa<llvm::CastInst, llvm::BinaryOperator>(step)) return std::nullopt;
    const auto operand = rises_to(step->getOperand(0), depth + 1);
    const auto most = operand ? bound_after(*step, *operand) : std::nullopt;
    return most && llvm::isUIntN(std::min(step->getType()->getScalarSizeInBits(), 32U) - 1, *most) ? most
                                                                                                   : std::nullopt;
  }

  static std::optional<std::uint64_t> bound_after(const Instruction& step, std::uint64_t most) {
    if (llvm::isa<llvm::TruncInst, llvm::ZExtInst, llvm::SExtInst>(step)) return most;
    const auto* constant = step.isCast() ? nullptr : llvm::dyn_cast<llvm::Constant>(step.getOperand(1));
    if (constant == nullptr) return std::nullopt;
    const llvm::APInt* mask = nullptr;
    if (match(&step, m_And(m_Value(), m_APInt(mask)))) // Clearing only low bits keeps the order.
      return mask->isShiftedMask() && mask->getActiveBits() >= static_cast<unsigned>(llvm::bit_width(most))
                 ? std::optional(most)
                 : std::nullopt;
    const std::uint64_t largest = constant->toConstantRange().getUnsignedMax().getLimitedValue();
    if (largest > image::host_max_group_size) return std::nullopt;
    if (match(&step, m_AddLike(m_Value(), m_Value()))) return most + largest;
    if (step.getOpcode() == Instruction::Mul) return most * largest;
    if (step.getOpcode() == Instruction::Shl && largest < 16) return most << largest;
    return step.getOpcode() == Instruction::LShr && largest < 16 ? std::optional(most) : std::nullopt;
  }

  Function& m_body;
  llvm::SetVector<const Value*> m_changing;
};

/// Every gang stores the same values in `parameter::shared`, so that is no effect of its own.
bool has_effect(const Instruction& each) {
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&each);
  if (store == nullptr) return each.mayHaveSideEffects();
  return llvm::getUnderlyingObject(store->getPointerOperand()) != each.getFunction()->getArg(parameter::shared);
}

} // namespace

Value* busy_flag(builder& b, Value* shared, const barrier_plan& plan) {
  return b.CreateInBoundsPtrAdd(shared, b.getInt64(plan.shared_bytes));
}

void note_busy_gangs(Function& body, barrier_plan& plan) {
  if (!plan.uniform) return;
  const trends known(body);
  llvm::SmallVector<Instruction*> busy;
  llvm::SmallVector<std::pair<llvm::BranchInst*, bool>> settling; // With the value on which each settles.
  for (BasicBlock& block : body) {
    Instruction* end = block.getTerminator();
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(end);
    const bool has_effects = llvm::any_of(block, has_effect);
    if (!has_effects && known.is_fixed(end)) continue;
    const auto settles = [&](bool last) { return branch != nullptr && known.settles(branch->getCondition(), last); };
    if (!has_effects && (settles(false) || settles(true)))
      settling.emplace_back(branch, !settles(false));
    else
      busy.push_back(end);
  }
  if (settling.empty()) return;

  plan.notes_busy_gangs = true;
  const auto flag = [&](builder& b) { return busy_flag(b, body.getArg(parameter::shared), plan); };
  for (Instruction* end : busy) {
    builder b(end);
    b.CreateStore(b.getTrue(), flag(b));
  }
  for (const auto& [branch, last] : settling) {
    builder b(branch);
    Value* unsettled = last ? b.CreateNot(branch->getCondition()) : branch->getCondition();
    b.CreateStore(b.CreateOr(b.CreateLoad(b.getInt1Ty(), flag(b)), unsettled), flag(b));
  }
}

} // namespace falx::lowering::host

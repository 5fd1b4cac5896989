#include "lowering/host/vector/gang.hpp"
#include "lowering/host/vector/strides.hpp"

namespace falx::lowering::host {
namespace {

/// The last lane's value minus the first lane's.
Value* reach(gang& g, const Value* original) {
  return llvm::ConstantInt::getSigned(original->getType(), g.known.of(original).stride * (g.width - 1));
}

Value* last_lane(gang& g, Value* original) { return g.CreateAdd(g.first(original), reach(g, original)); }

Value* does_not_wrap(gang& g, Value* original, bool is_signed) {
  const std::int64_t stride = g.known.of(original).stride;
  if (stride == 0) return nullptr;
  const llvm::CmpInst::Predicate rises = is_signed ? llvm::CmpInst::ICMP_SLT : llvm::CmpInst::ICMP_ULT;
  return g.CreateICmp(stride > 0 ? rises : llvm::CmpInst::getSwappedPredicate(rises), g.first(original),
                      last_lane(g, original));
}

/// Emits a test that no bit of `mask` differs among the lanes.
Value* bits_agree(gang& g, Value* original, Value* mask) {
  const unsigned constant_bits = llvm::countr_zero(static_cast<std::uint64_t>(g.known.of(original).stride));
  mask = g.CreateShl(g.CreateLShr(mask, constant_bits), constant_bits);
  Value* below_mask = g.CreateAnd(g.CreateNot(mask), g.CreateSub(mask, llvm::ConstantInt::get(mask->getType(), 1)));
  return g.CreateICmpULE(g.CreateXor(g.first(original), last_lane(g, original)), below_mask);
}

gang_value extension(gang& g, Instruction& original, bool is_signed) {
  Type* type = original.getType();
  gang_value sum;
  for (const extension_term& term : extension_terms(original.getOperand(0), is_signed, g.known)) {
    Value* value = g.CreateIntCast(g.first(term.value), type, is_signed);
    const llvm::APInt factor(type->getScalarSizeInBits(), term.factor, /*isSigned=*/true, /*implicitTrunc=*/true);
    if (term.factor != 1) value = g.CreateMul(value, llvm::ConstantInt::get(type, factor));
    sum.first = sum.first == nullptr ? value : g.CreateAdd(sum.first, value);
    sum.holds = g.both(sum.holds, g.holds(term.value));
    if (!term.proved) sum.holds = g.both(sum.holds, does_not_wrap(g, term.value, is_signed));
  }
  return sum;
}

gang_value selection(gang& g, Instruction& original) {
  const std::int64_t stride = g.known.of(&original).stride;
  gang_value result{.holds = g.getFalse()};
  for (const unsigned index : {1, 2}) {
    Value* arm = original.getOperand(index);
    if (!g.known.of(arm).linear || g.known.of(arm).stride != stride) continue;
    Value* condition = g.uniform_or_lanes(original.getOperand(0));
    if (index == 2) condition = g.CreateNot(condition);
    Value* chosen = g.CreateFreeze(condition->getType()->isVectorTy() ? g.in_all_active(condition) : condition);
    result.first = result.first == nullptr ? g.first(arm) : g.CreateSelect(chosen, g.first(arm), result.first);
    result.holds = g.CreateSelect(chosen, g.both(g.getTrue(), g.holds(arm)), result.holds);
  }
  return result;
}

/// The first lane may be inactive, so its division must not trap.
gang_value division(gang& g, Instruction& original, bool is_signed) {
  Value* stepped = original.getOperand(0);
  Value* dividend = g.first(stepped);
  Value* divisor = g.first(original.getOperand(1));
  Value* one = llvm::ConstantInt::get(divisor->getType(), 1);
  Value* safe = llvm::isa<llvm::ConstantInt>(divisor) && !llvm::cast<llvm::ConstantInt>(divisor)->isZero()
                    ? divisor
                    : g.CreateBinaryIntrinsic(llvm::Intrinsic::umax, g.CreateFreeze(divisor), one);
  Value* quotient = g.CreateUDiv(dividend, safe);
  Value* remainder = g.CreateSub(dividend, g.CreateMul(quotient, safe));
  const bool is_quotient = original.getOpcode() == Instruction::UDiv || original.getOpcode() == Instruction::SDiv;
  Value* last = g.CreateAdd(remainder, reach(g, stepped));
  const bool falls = g.known.of(stepped).stride < 0;
  Value* holds = g.both(does_not_wrap(g, stepped, false), g.CreateICmpULT(last, falls ? remainder : divisor));
  if (is_signed) holds = g.both(holds, g.CreateIsNotNeg(g.CreateOr({dividend, last_lane(g, stepped), divisor})));
  return {is_quotient ? quotient : remainder, holds};
}

gang_value by_rule(gang& g, Instruction& original, const stride_rule& rule) {
  if (rule.test == stride_test::same_quotient) return division(g, original, rule.is_signed);
  if (rule.test == stride_test::loaded) return {g.CreateExtractElement(g[&original].parts.front(), std::uint64_t{0})};
  if (rule.test == stride_test::not_negative) {
    Value* given = original.getOperand(0);
    return {g.first(given), g.both(g.CreateIsNotNeg(g.first(given)), does_not_wrap(g, given, true))};
  }

  Instruction* first = g.copy_for_first(original);
  if (llvm::isa<llvm::PossiblyDisjointInst>(original) && llvm::cast<llvm::PossiblyDisjointInst>(original).isDisjoint())
    return {g.CreateAdd(first->getOperand(0), first->getOperand(1))};
  Value* stepped = original.getOperand(rule.stepped);
  const auto in_last_lane = [&] {
    Instruction* last = first->clone();
    last->setOperand(rule.stepped, last_lane(g, stepped));
    return g.Insert(last);
  };
  const auto other = [&] { return first->getOperand(1 - rule.stepped); };
  const auto without_wrap = [&](Value* test) { return g.both(does_not_wrap(g, stepped, rule.is_signed), test); };
  switch (rule.test) {
  case stride_test::no_wrap: return {first, without_wrap(nullptr)};
  case stride_test::same_result: return {first, without_wrap(g.CreateICmpEQ(first, in_last_lane()))};
  case stride_test::unchanged: {
    Value* first_kept = g.CreateICmpEQ(first, g.first(stepped));
    Value* last = in_last_lane();
    return {first, without_wrap(g.CreateAnd(first_kept, g.CreateICmpEQ(last, last_lane(g, stepped))))};
  }
  case stride_test::bits_kept: return {first, bits_agree(g, stepped, g.CreateNot(other()))};
  case stride_test::bits_clear: return {first, bits_agree(g, stepped, other())};
  case stride_test::unit_factor: return {first, g.CreateICmpEQ(other(), llvm::ConstantInt::get(first->getType(), 1))};
  default: return {first};
  }
}

gang_value first_lane_of(gang& g, Instruction& original) {
  const stride_rule rule = stride_rule_of(original, g.known);
  if (rule.test == stride_test::extension) return extension(g, original, rule.is_signed);
  if (rule.test == stride_test::selection) return selection(g, original);
  Value* operands_hold = nullptr;
  for (const Value* operand : original.operands()) operands_hold = g.both(operands_hold, g.holds(operand));
  gang_value result = by_rule(g, original, rule);
  result.holds = g.both(operands_hold, result.holds);
  return result;
}

} // namespace

void emit_first_lane(gang& g, Instruction& original) {
  const gang_value found = first_lane_of(g, original);
  g[&original].first = found.first;
  g[&original].holds = found.holds;
}

} // namespace falx::lowering::host

// Neither x86 nor NEON has a vector division of integers, but a double holds any 32-bit quotient exactly.

#include "lowering/host/vector/gang.hpp"

namespace falx::lowering::host {
namespace {

/// Divides 32-bit lanes. The divisor may be a scalar.
Value* quotient_of(gang& g, Value* dividend, Value* divisor, bool is_signed) {
  const auto to_double = [&](Value* integer) {
    Type* type = integer->getType()->getWithNewType(g.getDoubleTy());
    return is_signed ? g.CreateSIToFP(integer, type) : g.CreateUIToFP(integer, type);
  };
  Value* real = to_double(dividend);
  if (divisor->getType()->isVectorTy()) {
    real = g.CreateFDiv(real, to_double(divisor));
  } else {
    // The dividend is moved half a unit away from zero, so that no rounding error carries the product across an
    // integer.
    Value* half = llvm::ConstantFP::get(real->getType(), 0.5);
    Value* inverse = g.CreateFDiv(llvm::ConstantFP::get(g.getDoubleTy(), 1), to_double(divisor));
    real = g.CreateFMul(g.CreateFAdd(real, is_signed ? g.CreateCopySign(half, real) : half), g.splat(inverse));
  }
  return is_signed ? g.CreateFPToSI(real, dividend->getType()) : g.CreateFPToUI(real, dividend->getType());
}

} // namespace

Value* widen_division(gang& g, llvm::BinaryOperator& division) {
  const Instruction::BinaryOps opcode = division.getOpcode();
  const bool is_remainder = opcode == Instruction::URem || opcode == Instruction::SRem;
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const unsigned bits = division.getType()->getIntegerBitWidth();
  if (bits > 64 || !is_enabled(g.settings, "vector-division")) return g.replicate(division).front();
  Value* dividend = g.lanes(division.getOperand(0));
  Value* divisors = g.lanes(division.getOperand(1));
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(division.getOperand(1));
  if (constant != nullptr && !constant->isMinusOne() && (bits <= 32 || constant->getValue().isPowerOf2()))
    return g.CreateBinOp(opcode, dividend, divisors);

  const auto in_32_bits = [&](bool as_signed) {
    const auto narrow = [&](Value* x) { return g.CreateIntCast(x, x->getType()->getWithNewBitWidth(32), as_signed); };
    Value* x = narrow(dividend);
    Value* result = constant != nullptr && !constant->isMinusOne()
                        ? g.CreateUDiv(x, narrow(divisors))
                        : quotient_of(g, x, narrow(g.uniform_or_lanes(division.getOperand(1))), as_signed);
    if (is_remainder) result = g.CreateSub(x, g.CreateMul(result, narrow(divisors)));
    return builder::values{g.CreateIntCast(result, dividend->getType(), as_signed)};
  };
  if (bits <= 32) return in_32_bits(is_signed).front();
  // With one divisor, which some active lane uses, all lanes can divide. passes/invariant_divisions.hpp speeds that up.
  const auto in_64_bits = [&] {
    if (!g.known.of(division.getOperand(1)).uniform()) return g.replicate(division);
    Value* harmless = g.CreateSelect(g.mask, dividend, llvm::Constant::getNullValue(dividend->getType()));
    return builder::values{g.CreateBinOp(opcode, harmless, divisors)};
  };
  if (constant != nullptr && constant->getValue().getActiveBits() > 31) return in_64_bits().front();
  Value* fits = g.in_all_active(g.CreateIsNull(g.CreateLShr(g.CreateOr(dividend, divisors), 31)));
  return g.choose(fits, [&] { return in_32_bits(true); }, in_64_bits).front();
}

} // namespace falx::lowering::host

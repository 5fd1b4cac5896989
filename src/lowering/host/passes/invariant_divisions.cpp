#include "lowering/host/passes/invariant_divisions.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>

namespace falx::lowering::host {
namespace {

/// A divisor's magnitude, and (2^64 - 1) / magnitude.
struct reciprocal {
  Value* magnitude = nullptr;
  Value* inverse = nullptr;
};

bool is_signed(const Instruction& division) {
  return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
}

/// The divisor as a scalar, or null if it differs among the lanes.
Value* divisor_of(const Instruction& division) {
  Value* divisor = division.getOperand(1);
  return divisor->getType()->isVectorTy() ? llvm::getSplatValue(divisor) : divisor;
}

Value* magnitude_of(builder& b, Value* value, bool has_sign) {
  if (has_sign) value = b.CreateBinaryIntrinsic(llvm::Intrinsic::abs, value, b.getFalse());
  return b.CreateZExt(value, value->getType()->getWithNewBitWidth(64));
}

/// The upper 64 bits of a product. Vectors have no such instruction, and build it from products of 32-bit halves.
Value* high_product(builder& b, Value* x, Value* y) {
  if (!x->getType()->isVectorTy()) {
    Value* product = b.CreateNUWMul(b.CreateZExt(x, b.getInt128Ty()), b.CreateZExt(y, b.getInt128Ty()));
    return b.CreateTrunc(b.CreateLShr(product, 64), b.getInt64Ty());
  }
  const auto low = [&](Value* z) { return b.CreateAnd(z, 0xffff'ffff); };
  const auto high = [&](Value* z) { return b.CreateLShr(z, 32); };
  Value* middle = b.CreateAdd(b.CreateMul(high(x), low(y)), high(b.CreateMul(low(x), low(y))));
  Value* other = b.CreateAdd(b.CreateMul(low(x), high(y)), low(middle));
  return b.CreateAdd(b.CreateMul(high(x), high(y)), b.CreateAdd(high(middle), high(other)));
}

/// The inverse is rounded down, by so little that the product is at most 1 short. For a dividend of 32 bits, adding 1
/// first makes up for that exactly.
Value* quotient_of(builder& b, Value* dividend, const reciprocal& divisor, unsigned bits) {
  Type* type = dividend->getType();
  const auto spread = [&](Value* scalar) {
    auto* vector = llvm::dyn_cast<llvm::VectorType>(type);
    return vector != nullptr ? b.CreateVectorSplat(vector->getElementCount(), scalar) : scalar;
  };
  if (bits <= 32)
    return high_product(b, b.CreateAdd(dividend, llvm::ConstantInt::get(type, 1)), spread(divisor.inverse));
  Value* estimate = high_product(b, dividend, spread(divisor.inverse));
  Value* magnitude = spread(divisor.magnitude);
  Value* rest = b.CreateSub(dividend, b.CreateMul(estimate, magnitude));
  return b.CreateAdd(estimate, b.CreateZExt(b.CreateICmpUGE(rest, magnitude), type));
}

void rewrite(llvm::BinaryOperator& division, const reciprocal& inverted) {
  builder b(&division);
  Type* type = division.getType();
  Value* dividend = b.CreateFreeze(division.getOperand(0));
  Value* divisor = division.getOperand(1);
  Value* magnitude = magnitude_of(b, dividend, is_signed(division));
  Value* result = b.CreateTrunc(quotient_of(b, magnitude, inverted, type->getScalarSizeInBits()), type);
  if (is_signed(division))
    result = b.CreateSelect(b.CreateIsNeg(b.CreateXor(dividend, divisor)), b.CreateNeg(result), result);
  if (division.getOpcode() == Instruction::URem || division.getOpcode() == Instruction::SRem)
    result = b.CreateSub(dividend, b.CreateMul(result, divisor));
  replace(division, result);
}

/// The preheader of the outermost loop around the division in which its divisor is invariant, or null.
BasicBlock* place_for_reciprocal(const Instruction& division, const llvm::LoopInfo& loops) {
  BasicBlock* found = nullptr;
  for (const llvm::Loop* loop = loops.getLoopFor(division.getParent());
       loop != nullptr && loop->isLoopInvariant(divisor_of(division)); loop = loop->getParentLoop())
    if (BasicBlock* before = loop->getLoopPredecessor()) found = before;
  return found;
}

bool needs_divider(const llvm::BinaryOperator* each) {
  return each->isIntDivRem() && each->getType()->getScalarSizeInBits() <= 64 && divisor_of(*each) != nullptr &&
         !llvm::isa<llvm::Constant>(divisor_of(*each));
}

} // namespace

void multiply_by_reciprocals(Function& function) {
  const auto divisions =
      llvm::to_vector(llvm::make_filter_range(instructions_of<llvm::BinaryOperator>(function), needs_divider));
  if (divisions.empty()) return;
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  llvm::DenseMap<std::tuple<Value*, BasicBlock*, unsigned>, reciprocal> made;
  llvm::SmallVector<std::pair<llvm::BinaryOperator*, reciprocal>> chosen;
  for (llvm::BinaryOperator* division : divisions) {
    BasicBlock* place = place_for_reciprocal(*division, loops);
    if (place == nullptr) continue;
    reciprocal& inverted = made[{divisor_of(*division), place, is_signed(*division) ? 1 : 0}];
    if (inverted.inverse == nullptr) {
      builder b(place->getTerminator());
      Value* magnitude = magnitude_of(b, b.CreateFreeze(divisor_of(*division)), is_signed(*division));
      inverted.magnitude = b.CreateBinaryIntrinsic(llvm::Intrinsic::umax, magnitude, b.getInt64(1));
      inverted.inverse = b.CreateUDiv(b.getInt64(~std::uint64_t{0}), inverted.magnitude);
    }
    chosen.emplace_back(division, inverted);
  }
  for (const auto& [division, inverted] : chosen) rewrite(*division, inverted);
}

} // namespace falx::lowering::host

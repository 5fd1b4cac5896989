#include "lowering/spirv/translator/passes/intrinsics.hpp"

#include "lowering/spirv/translator/common/ir.hpp"

#include <llvm/Transforms/Utils/IntegerDivision.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <cmath>

namespace falx::lowering::spirv {
namespace {

namespace id = llvm::Intrinsic;
using llvm::APInt;
using llvm::Value;

/// Expands one call, on scalars or vectors. The result may call other intrinsics, which are then expanded in turn.
class expansion {
public:
  explicit expansion(llvm::IntrinsicInst& call)
      : m_out(&call), m_call(call), a(call.arg_size() > 0 ? call.getArgOperand(0) : nullptr),
        b(call.arg_size() > 1 ? call.getArgOperand(1) : nullptr), m_type(a != nullptr ? a->getType() : call.getType()),
        m_width(m_type->getScalarSizeInBits()) {}

  /// Returns null if the call is to stay.
  Value* run() {
    if (auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&m_call))
      return m_out.CreateSelect(m_out.CreateICmp(extreme->getPredicate(), a, b), a, b);
    if (auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&m_call)) return with_overflow(*checked);
    if (auto* saturating = llvm::dyn_cast<llvm::SaturatingInst>(&m_call)) return saturate(*saturating);
    if (auto* order = llvm::dyn_cast<llvm::CmpIntrinsic>(&m_call)) return three_way(*order);
    if (m_call.getCalledFunction()->getName().starts_with("llvm.vector.reduce.")) return reduce();
    switch (m_call.getIntrinsicID()) {
    case id::expect:
    case id::expect_with_probability:
    case id::canonicalize:
    case id::annotation:
    case id::ptr_annotation:
    case id::launder_invariant_group:
    case id::strip_invariant_group: return a;
    case id::arithmetic_fence: return fence();
    case id::abs: return m_out.CreateSelect(m_out.CreateIsNeg(a), m_out.CreateNeg(a), a);
    case id::fshl: return funnel(true);
    case id::fshr: return funnel(false);
    case id::bswap: return reverse(8);
    case id::bitreverse: return reverse(1);
    case id::ctpop:
    case id::ctlz:
    case id::cttz: return m_width == 32 || m_width == 64 ? nullptr : count_bits();
    case id::ptrmask: return mask_pointer();
    case id::is_fpclass: return classify();
    case id::fptosi_sat: return convert_within_range(true);
    case id::fptoui_sat: return convert_within_range(false);
    case id::minimum: return strict_extreme(id::minnum, llvm::Instruction::Or);
    case id::maximum: return strict_extreme(id::maxnum, llvm::Instruction::And);
    case id::lround:
    case id::llround: return m_out.CreateFPToSI(m_out.CreateUnaryIntrinsic(id::round, a), m_call.getType());
    case id::lrint:
    case id::llrint: return m_out.CreateFPToSI(m_out.CreateUnaryIntrinsic(id::rint, a), m_call.getType());
    default: return nullptr;
    }
  }

private:
  llvm::Type* integers(unsigned width) { return m_type->getWithNewType(m_out.getIntNTy(width)); }
  Value* number(const APInt& value) { return llvm::ConstantInt::get(integers(value.getBitWidth()), value); }
  Value* number(std::uint64_t value) { return number(APInt(m_width, value)); }

  /// SPIR-V has no such fence, but a driver moves nothing across an operation that has no fast-math flags.
  Value* fence() {
    if (auto* source = llvm::dyn_cast<llvm::Instruction>(a); source && llvm::isa<llvm::FPMathOperator>(source))
      source->copyFastMathFlags(llvm::FastMathFlags());
    return a;
  }

  Value* overflows(llvm::BinaryOpIntrinsic& call, Value* result) {
    const bool adds = call.getBinaryOp() == llvm::Instruction::Add;
    if (call.getBinaryOp() == llvm::Instruction::Mul) {
      const auto widen = [&](Value* value) {
        return m_out.CreateIntCast(value, integers(2 * m_width), call.isSigned());
      };
      return m_out.CreateICmpNE(m_out.CreateMul(widen(a), widen(b)), widen(result));
    }
    if (!call.isSigned()) return adds ? m_out.CreateICmpULT(result, a) : m_out.CreateICmpULT(a, b);
    return m_out.CreateIsNeg(m_out.CreateAnd(m_out.CreateXor(result, a), m_out.CreateXor(adds ? result : a, b)));
  }

  Value* with_overflow(llvm::WithOverflowInst& call) {
    Value* result = m_out.CreateBinOp(call.getBinaryOp(), a, b);
    Value* pair = m_out.CreateInsertValue(llvm::PoisonValue::get(call.getType()), result, 0);
    return m_out.CreateInsertValue(pair, overflows(call, result), 1);
  }

  Value* saturate(llvm::SaturatingInst& call) {
    Value* result = m_out.CreateBinOp(call.getBinaryOp(), a, b);
    Value* bound = call.isSigned()
                       ? m_out.CreateXor(m_out.CreateAShr(a, m_width - 1), number(APInt::getSignedMaxValue(m_width)))
                   : call.getBinaryOp() == llvm::Instruction::Add ? number(APInt::getAllOnes(m_width))
                                                                  : number(0);
    return m_out.CreateSelect(overflows(call, result), bound, result);
  }

  Value* three_way(llvm::CmpIntrinsic& call) {
    Value* above = m_out.CreateZExt(m_out.CreateICmp(call.getGTPredicate(), a, b), call.getType());
    return m_out.CreateSub(above, m_out.CreateZExt(m_out.CreateICmp(call.getLTPredicate(), a, b), call.getType()));
  }

  Value* reduce() {
    Value* vector = b != nullptr ? b : a;
    Value* result = b != nullptr ? a : nullptr;
    const unsigned opcode = llvm::getArithmeticReductionInstruction(m_call.getIntrinsicID());
    const bool arithmetic = llvm::Instruction::isBinaryOp(opcode);
    const id::ID extreme =
        arithmetic ? id::not_intrinsic : llvm::getMinMaxReductionIntrinsicOp(m_call.getIntrinsicID());
    for (unsigned lane = 0; lane < llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements(); ++lane) {
      Value* next = m_out.CreateExtractElement(vector, lane);
      result = result == nullptr ? next
               : arithmetic      ? m_out.CreateBinOp(static_cast<llvm::Instruction::BinaryOps>(opcode), result, next)
                                 : m_out.CreateBinaryIntrinsic(extreme, result, next);
    }
    return result;
  }

  /// The operand that contributes fewer bits is shifted in two steps, so that no shift is by the whole width.
  Value* funnel(bool left) {
    Value* given = m_call.getArgOperand(2);
    Value* amount =
        llvm::isPowerOf2_32(m_width) ? m_out.CreateAnd(given, m_width - 1) : m_out.CreateURem(given, number(m_width));
    Value* rest = m_out.CreateSub(number(m_width - 1), amount);
    Value* high = left ? m_out.CreateShl(a, amount) : m_out.CreateShl(m_out.CreateShl(a, 1), rest);
    return m_out.CreateOr(high, left ? m_out.CreateLShr(m_out.CreateLShr(b, 1), rest) : m_out.CreateLShr(b, amount));
  }

  /// Swaps ever smaller halves, in a width rounded up to a power of two.
  Value* reverse(unsigned unit) {
    const unsigned width = llvm::PowerOf2Ceil(m_width);
    Value* value = m_out.CreateZExt(a, integers(width));
    for (unsigned half = width / 2; half >= unit; half /= 2) {
      Value* low = number(APInt::getSplat(width, APInt::getLowBitsSet(2 * half, half)));
      Value* up = m_out.CreateShl(m_out.CreateAnd(value, low), half);
      value = m_out.CreateOr(up, m_out.CreateAnd(m_out.CreateLShr(value, half), low));
    }
    return m_out.CreateTrunc(m_out.CreateLShr(value, width - m_width), m_type);
  }

  /// Counts word by word, in a value that is padded with ones where zeros are counted.
  Value* count_bits() {
    const id::ID which = m_call.getIntrinsicID();
    const unsigned word = m_width < 32 ? 32 : 64;
    const unsigned width = llvm::alignTo(m_width, word);
    Value* value = m_out.CreateZExt(a, integers(width));
    if (which == id::cttz) value = m_out.CreateOr(value, number(APInt::getBitsSetFrom(width, m_width)));
    if (which == id::ctlz)
      value =
          m_out.CreateOr(m_out.CreateShl(value, width - m_width), number(APInt::getLowBitsSet(width, width - m_width)));
    Value* total = number(APInt(word, 0));
    for (unsigned step = 0; step < width; step += word) {
      Value* part =
          m_out.CreateTrunc(m_out.CreateLShr(value, which == id::cttz ? width - word - step : step), integers(word));
      if (which == id::ctpop) {
        total = m_out.CreateAdd(total, m_out.CreateUnaryIntrinsic(which, part));
        continue;
      }
      Value* beyond = m_out.CreateSelect(m_out.CreateIsNull(part), total, number(APInt(word, 0)));
      total = m_out.CreateAdd(m_out.CreateBinaryIntrinsic(which, part, m_out.getFalse()), beyond);
    }
    return m_out.CreateZExtOrTrunc(total, m_type);
  }

  Value* mask_pointer() {
    Value* address = m_out.CreatePtrToInt(a, b->getType());
    return m_out.CreatePtrAdd(a, m_out.CreateSub(m_out.CreateAnd(address, b), address));
  }

  /// Tests ranges of the bits, since each floating-point class of either sign is one interval of them.
  Value* classify() {
    const llvm::fltSemantics& format = m_type->getScalarType()->getFltSemantics();
    const APInt normal = llvm::APFloat::getSmallestNormalized(format).bitcastToAPInt();
    const APInt infinity = llvm::APFloat::getInf(format).bitcastToAPInt();
    const APInt sign = APInt::getSignMask(m_width);
    const APInt starts[] = {APInt(m_width, 0), APInt(m_width, 1),         normal, infinity,
                            infinity + 1,      infinity | normal.lshr(1), sign};
    constexpr llvm::FPClassTest classes[] = {llvm::fcZero, llvm::fcSubnormal, llvm::fcNormal,
                                             llvm::fcInf,  llvm::fcSNan,      llvm::fcQNan};
    Value* bits = m_out.CreateBitCast(a, integers(m_width));
    Value* magnitude = m_out.CreateAnd(bits, number(~sign));
    Value* found = llvm::ConstantInt::getFalse(m_call.getType());
    for (const auto [index, whole] : llvm::enumerate(classes)) {
      const unsigned wanted = llvm::cast<llvm::ConstantInt>(b)->getZExtValue() & whole;
      if (wanted == 0) continue;
      const APInt start = wanted != whole && (wanted & llvm::fcNegative) != 0 ? starts[index] | sign : starts[index];
      Value* offset = m_out.CreateSub(wanted == whole ? magnitude : bits, number(start));
      found = m_out.CreateOr(m_out.CreateICmpULT(offset, number(starts[index + 1] - starts[index])), found);
    }
    return found;
  }

  Value* convert_within_range(bool is_signed) {
    const unsigned width = m_call.getType()->getScalarSizeInBits();
    const APInt least = is_signed ? APInt::getSignedMinValue(width) : APInt(width, 0);
    const double beyond = std::ldexp(1.0, static_cast<int>(width) - is_signed);
    Value* result = is_signed ? m_out.CreateFPToSI(a, m_call.getType()) : m_out.CreateFPToUI(a, m_call.getType());
    result = m_out.CreateSelect(m_out.CreateFCmpOGE(a, llvm::ConstantFP::get(m_type, beyond)), number(~least), result);
    result = m_out.CreateSelect(m_out.CreateFCmpOLE(a, llvm::ConstantFP::get(m_type, is_signed ? -beyond : 0)),
                                number(least), result);
    return m_out.CreateSelect(m_out.CreateFCmpUNO(a, a), number(APInt(width, 0)), result);
  }

  /// Propagates a NaN, and takes -0 as less than +0.
  Value* strict_extreme(id::ID lenient, llvm::Instruction::BinaryOps merge_signs) {
    Value* first = m_out.CreateBitCast(a, integers(m_width));
    Value* merged =
        m_out.CreateBitCast(m_out.CreateBinOp(merge_signs, first, m_out.CreateBitCast(b, integers(m_width))), m_type);
    Value* usual = m_out.CreateBinaryIntrinsic(lenient, a, b);
    Value* result = m_out.CreateSelect(m_out.CreateFCmpOEQ(a, b), merged, usual);
    return m_out.CreateSelect(m_out.CreateFCmpUNO(a, b), llvm::ConstantFP::getQNaN(m_type), result);
  }

  builder m_out;
  llvm::IntrinsicInst& m_call;
  Value* a; ///< The first two operands, where there are any.
  Value* b;
  llvm::Type* m_type;
  unsigned m_width;
};

bool is_hint(const llvm::IntrinsicInst& call) {
  return (call.isAssumeLikeIntrinsic() &&
          (call.getType()->isVoidTy() || call.getIntrinsicID() == id::invariant_start)) ||
         llvm::is_contained({id::prefetch, id::donothing, id::fake_use}, call.getIntrinsicID());
}

} // namespace

void expand_intrinsics(llvm::Function& function) {
  for (llvm::BinaryOperator* operation : instructions_of<llvm::BinaryOperator>(function)) {
    if (!operation->isIntDivRem() || !operation->getType()->isIntegerTy() ||
        operation->getType()->getIntegerBitWidth() <= 64)
      continue;
    const unsigned opcode = operation->getOpcode();
    (opcode == llvm::Instruction::UDiv || opcode == llvm::Instruction::SDiv ? llvm::expandDivision
                                                                            : llvm::expandRemainder)(operation);
  }
  for (bool changed = true; std::exchange(changed, false);)
    for (llvm::IntrinsicInst* call : instructions_of<llvm::IntrinsicInst>(function)) {
      Value* value = is_hint(*call) ? llvm::PoisonValue::get(llvm::PointerType::get(call->getContext(), 0))
                                    : expansion(*call).run();
      if (value == nullptr) continue;
      replace(*call, value);
      changed = true;
    }
}

} // namespace falx::lowering::spirv

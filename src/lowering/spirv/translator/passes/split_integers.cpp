#include "lowering/spirv/translator/passes/split_integers.hpp"

#include "lowering/spirv/translator/common/builtin_calls.hpp"
#include "lowering/spirv/translator/common/splitter.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace falx::lowering::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;

class integer_splitter final : public splitter {
public:
  using splitter::splitter;

private:
  bool is_split(llvm::Type* type) const override { return type->isIntegerTy() && !is_legal_scalar(type); }

  parts split_constant(llvm::Constant& constant) override {
    const unsigned width = constant.getType()->getIntegerBitWidth();
    const llvm::APInt value =
        llvm::isa<llvm::UndefValue>(constant) ? llvm::APInt(width, 0) : constant.getUniqueInteger();
    parts limbs;
    for (unsigned i = 0; i < value.getNumWords(); ++i) limbs.push_back(m_out.getInt64(value.getRawData()[i]));
    return limbs;
  }

  Value* zero() { return m_out.getInt64(0); }
  Value* limb_of(Value* bit) { return m_out.CreateZExt(bit, m_out.getInt64Ty()); }

  /// The limbs of an integer of any width, with the last one sign- or zero-extended.
  parts extended(Value* value, bool is_signed) {
    if (!is_split(value->getType())) return {m_out.CreateIntCast(value, m_out.getInt64Ty(), is_signed)};
    parts limbs = parts_of(value);
    const unsigned spare = limbs.size() * 64 - value->getType()->getIntegerBitWidth();
    if (is_signed && spare != 0) limbs.back() = m_out.CreateAShr(m_out.CreateShl(limbs.back(), spare), spare);
    return limbs;
  }

  /// Truncates or extends limbs to a result of this type.
  parts fitted(parts limbs, llvm::Type* type, bool is_signed = false) {
    if (!is_split(type)) return {m_out.CreateTrunc(limbs.front(), type)};
    const unsigned width = type->getIntegerBitWidth();
    limbs.resize(llvm::divideCeil(width, 64), is_signed ? m_out.CreateAShr(limbs.back(), 63) : zero());
    if (width % 64 != 0)
      limbs.back() = m_out.CreateAnd(limbs.back(), llvm::maskTrailingOnes<std::uint64_t>(width % 64));
    return limbs;
  }

  parts rewrite(Instruction& instruction) override {
    llvm::Type* type = instruction.getType();
    Value* first = instruction.getOperand(0);
    switch (instruction.getOpcode()) {
    case Instruction::Load: return load(llvm::cast<llvm::LoadInst>(instruction));
    case Instruction::Store: return store(llvm::cast<llvm::StoreInst>(instruction));
    case Instruction::ICmp: return {compare(llvm::cast<llvm::ICmpInst>(instruction))};
    case Instruction::Trunc:
    case Instruction::ZExt: return fitted(extended(first, false), type);
    case Instruction::SExt: return fitted(extended(first, true), type, true);
    case Instruction::PtrToInt: return fitted({m_out.CreatePtrToInt(first, m_out.getInt64Ty())}, type);
    case Instruction::IntToPtr: return {m_out.CreateIntToPtr(parts_of(first).front(), type)};
    case Instruction::GetElementPtr: return {index(llvm::cast<llvm::GetElementPtrInst>(instruction))};
    case Instruction::UIToFP:
    case Instruction::SIToFP:
    case Instruction::FPToUI:
    case Instruction::FPToSI: return convert(llvm::cast<llvm::CastInst>(instruction));
    default: break;
    }
    if (auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) return fitted(compute(*operation), type);
    refuse(instruction);
  }

  parts compute(llvm::BinaryOperator& operation) {
    const auto opcode = operation.getOpcode();
    const bool is_signed = opcode == Instruction::AShr || opcode == Instruction::SDiv || opcode == Instruction::SRem;
    parts a = extended(operation.getOperand(0), is_signed);
    const parts b = extended(operation.getOperand(1), is_signed && !operation.isShift());
    if (a.size() == 1 || operation.isBitwiseLogicOp()) {
      for (auto [left, right] : llvm::zip(a, b)) left = m_out.CreateBinOp(opcode, left, right);
      return a;
    }
    if (operation.isShift()) return shift(a, b.front(), opcode);
    if (opcode == Instruction::Add) return add(a, b, zero());
    if (opcode == Instruction::Mul) return multiply(a, b);
    if (opcode != Instruction::Sub) refuse(operation);
    return add(a, llvm::map_to_vector<4>(b, [&](Value* limb) { return m_out.CreateNot(limb); }), m_out.getInt64(1));
  }

  parts add(parts a, const parts& b, Value* carry) {
    for (auto [left, right] : llvm::zip(a, b)) {
      Value* partial = m_out.CreateAdd(left, right);
      left = m_out.CreateAdd(partial, carry);
      Value* wrapped = m_out.CreateICmpULT(partial, right);
      carry = limb_of(m_out.CreateOr(wrapped, m_out.CreateICmpULT(left, partial)));
    }
    return a;
  }

  parts multiply(const parts& a, const parts& b) {
    const std::size_t count = a.size();
    parts sum(count, zero());
    for (std::size_t i = 0; i < count; ++i) {
      parts low(count, zero());
      parts high(count, zero());
      for (std::size_t j = 0; i + j < count; ++j) {
        if (a[i] == zero() || b[j] == zero()) continue;
        low[i + j] = m_out.CreateMul(a[i], b[j]);
        if (i + j + 1 < count)
          high[i + j + 1] = call_builtin(m_out, "__spirv_ocl_u_mul_hi", m_out.getInt64Ty(), {a[i], b[j]});
      }
      sum = add(add(sum, low, zero()), high, zero());
    }
    return sum;
  }

  /// Shifts first by less than a limb, and then by whole limbs.
  parts shift(parts limbs, Value* amount, Instruction::BinaryOps opcode) {
    const bool left = opcode == Instruction::Shl;
    if (left) std::ranges::reverse(limbs);
    const std::size_t count = limbs.size();
    limbs.resize(2 * count, opcode == Instruction::AShr ? m_out.CreateAShr(limbs.back(), 63) : zero());
    Value* bits = m_out.CreateAnd(amount, 63);
    Value* rest = m_out.CreateXor(bits, 63);
    const auto onward = left ? Instruction::Shl : Instruction::LShr;
    const auto back = left ? Instruction::LShr : Instruction::Shl;
    for (std::size_t i = 0; i < count; ++i) {
      Value* entering = m_out.CreateBinOp(back, m_out.CreateBinOp(back, limbs[i + 1], m_out.getInt64(1)), rest);
      limbs[i] = m_out.CreateOr(m_out.CreateBinOp(onward, limbs[i], bits), entering);
    }
    parts result(limbs.begin(), limbs.begin() + count);
    for (std::size_t steps = 1; steps < count; ++steps) {
      Value* chosen = m_out.CreateICmpEQ(m_out.CreateLShr(amount, 6), m_out.getInt64(steps));
      for (std::size_t i = 0; i < count; ++i) result[i] = m_out.CreateSelect(chosen, limbs[i + steps], result[i]);
    }
    if (left) std::ranges::reverse(result);
    return result;
  }

  /// The highest limbs that differ decide the comparison.
  Value* compare(llvm::ICmpInst& test) {
    const parts a = extended(test.getOperand(0), test.isSigned());
    const parts b = extended(test.getOperand(1), test.isSigned());
    Value* result = nullptr;
    for (std::size_t i = 0; i < a.size(); ++i) {
      Value* here = m_out.CreateICmp(i + 1 == a.size() ? test.getPredicate() : test.getUnsignedPredicate(), a[i], b[i]);
      result = i == 0 ? here : m_out.CreateSelect(m_out.CreateICmpEQ(a[i], b[i]), result, here);
    }
    return result;
  }

  parts convert(llvm::CastInst& cast) {
    if (cast.getSrcTy()->getScalarSizeInBits() > 64 || cast.getDestTy()->getScalarSizeInBits() > 64) refuse(cast);
    if (cast.getDestTy()->isIntegerTy())
      return fitted({m_out.CreateCast(cast.getOpcode(), cast.getOperand(0), m_out.getInt64Ty())}, cast.getDestTy());
    return {m_out.CreateCast(cast.getOpcode(),
                             extended(cast.getOperand(0), cast.getOpcode() == Instruction::SIToFP).front(),
                             cast.getDestTy())};
  }

  Value* index(llvm::GetElementPtrInst& step) {
    parts indices;
    for (Value* one : step.indices()) indices.push_back(is_split(one->getType()) ? extended(one, true).front() : one);
    return m_out.CreateGEP(step.getSourceElementType(), step.getPointerOperand(), indices, "", step.getNoWrapFlags());
  }

  /// Visits the bytes of a load or store in the largest pieces that lie within one limb.
  void for_pieces(Instruction& access,
                  llvm::function_ref<void(std::uint64_t, llvm::Type*, Value*, llvm::Align)> visit) {
    const std::uint64_t bytes = m_layout.getTypeStoreSize(llvm::getLoadStoreType(&access));
    for (std::uint64_t at = 0, size = 8; at < bytes; at += size) {
      while (size > bytes - at) size /= 2;
      visit(at, m_out.getIntNTy(size * 8),
            m_out.CreateInBoundsPtrAdd(llvm::getLoadStorePointerOperand(&access), m_out.getInt64(at)),
            llvm::commonAlignment(llvm::getLoadStoreAlignment(&access), at));
    }
  }

  parts load(llvm::LoadInst& access) {
    parts limbs;
    for_pieces(access, [&](std::uint64_t at, llvm::Type* type, Value* place, llvm::Align alignment) {
      Value* piece = limb_of(m_out.CreateAlignedLoad(type, place, alignment, access.isVolatile()));
      if (at % 8 == 0)
        limbs.push_back(piece);
      else
        limbs.back() = m_out.CreateOr(limbs.back(), m_out.CreateShl(piece, at % 8 * 8));
    });
    return fitted(limbs, access.getType());
  }

  parts store(llvm::StoreInst& access) {
    const parts limbs = parts_of(access.getValueOperand());
    for_pieces(access, [&](std::uint64_t at, llvm::Type* type, Value* place, llvm::Align alignment) {
      m_out.CreateAlignedStore(m_out.CreateTrunc(m_out.CreateLShr(limbs[at / 8], at % 8 * 8), type), place, alignment,
                               access.isVolatile());
    });
    return {};
  }
};

} // namespace

void split_integers(llvm::Function& function) { integer_splitter(function).run(); }

} // namespace falx::lowering::spirv

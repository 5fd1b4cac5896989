#include "lowering/ptx/bfloat16.hpp"

#include "lowering/builtins.hpp"
#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace falx::lowering::ptx {
namespace {

using llvm::Value;

constexpr unsigned first_bfloat16_level = 80;

/// Whether the float's lower 16 bits are surely zero.
bool is_bfloat16(const Value* real, const llvm::DataLayout& layout) {
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(real))
    return constant->getValue().bitcastToAPInt().countr_zero() >= 16;
  const auto* cast = llvm::dyn_cast<llvm::BitCastInst>(real);
  return cast != nullptr && cast->getSrcTy()->isIntegerTy() &&
         llvm::computeKnownBits(cast->getOperand(0), layout).countMinTrailingZeros() >= 16;
}

bool has_instruction(const llvm::Instruction& operation) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&operation))
    return llvm::is_contained({llvm::Intrinsic::minnum, llvm::Intrinsic::maxnum}, call->getIntrinsicID());
  return llvm::is_contained({llvm::Instruction::FAdd, llvm::Instruction::FSub, llvm::Instruction::FMul},
                            operation.getOpcode());
}

Value* round_to_bfloat16(builder& out, Value* real) {
  const auto* operation = llvm::dyn_cast<llvm::Instruction>(real);
  const auto is_exact = [&](unsigned index) {
    return is_bfloat16(operation->getOperand(index), operation->getDataLayout());
  };
  if (operation == nullptr || !has_instruction(*operation) || !is_exact(0) || !is_exact(1))
    return out.CreateFPTrunc(real, out.getBFloatTy());
  const auto narrow = [&](unsigned index) {
    Value* upper = out.CreateLShr(out.CreateBitCast(operation->getOperand(index), out.getInt32Ty()), 16);
    return out.CreateBitCast(out.CreateTrunc(upper, out.getInt16Ty()), out.getBFloatTy());
  };
  Value* left = narrow(0);
  Value* right = narrow(1);
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(operation))
    return out.CreateBinaryIntrinsic(call->getIntrinsicID(), left, right);
  return out.CreateBinOp(llvm::cast<llvm::BinaryOperator>(operation)->getOpcode(), left, right);
}

/// Finds the bfloat16s that shifts and ors pack into an integer. Returns false if the integer has any other part.
bool find_packed(Value* packed, llvm::MutableArrayRef<Value*> lanes) {
  using namespace llvm::PatternMatch;
  Value *left = nullptr, *right = nullptr;
  if (match(packed, m_Or(m_Value(left), m_Value(right)))) return find_packed(left, lanes) && find_packed(right, lanes);
  std::uint64_t shift = 0;
  const auto lane = m_ZExt(m_BitCast(m_Value(left)));
  if (!match(packed, lane) && !match(packed, m_Shl(lane, m_ConstantInt(shift)))) return false;
  return left->getType()->isBFloatTy() && shift % 16 == 0 && shift / 16 < lanes.size() &&
         std::exchange(lanes[shift / 16], left) == nullptr;
}

/// The host's calling convention packs a short vec of bfloat16 into an integer. If that is built as a vector instead,
/// LLVM computes its lanes in pairs.
void pack_as_vector(llvm::BinaryOperator& packed) {
  if (!packed.getType()->isIntegerTy(32) && !packed.getType()->isIntegerTy(64)) return;
  llvm::SmallVector<Value*, 4> lanes(packed.getType()->getIntegerBitWidth() / 16);
  if (!find_packed(&packed, lanes) || llvm::is_contained(lanes, nullptr)) return;
  builder out(&packed);
  Value* vector = llvm::PoisonValue::get(llvm::FixedVectorType::get(out.getBFloatTy(), lanes.size()));
  for (const auto [index, lane] : llvm::enumerate(lanes)) vector = out.CreateInsertElement(vector, lane, index);
  replace(packed, out.CreateBitCast(vector, packed.getType()));
}

void round_natively(llvm::Function& function) {
  bool found = false;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    if (builtin_called(*call) != builtin::rounded_bfloat16) continue;
    builder out(call);
    replace(*call, out.CreateBitCast(round_to_bfloat16(out, call->getArgOperand(1)), call->getType()));
    found = true;
  }
  if (!found) return;
  for (llvm::BinaryOperator* each : instructions_of<llvm::BinaryOperator>(function)) pack_as_vector(*each);
}

} // namespace

void use_bfloat16_instructions(llvm::Module& module, unsigned level) {
  if (level < first_bfloat16_level) return;
  for (llvm::Function& function : module) round_natively(function);
}

void drop_bfloat16_flushes(listing& lines, unsigned level) {
  constexpr std::string_view flushing = "cvt.ftz.f32.bf16";
  if (level >= 90) return;
  for (ptx_line& line : lines)
    if (const std::size_t at = line.text.find(flushing); at != std::string::npos && !line.is_users)
      line.text.replace(at, flushing.size(), "cvt.f32.bf16");
}

} // namespace falx::lowering::ptx

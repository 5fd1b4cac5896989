// A sub-group is a warp. Threads that have returned, or never existed, are not waited for, so every mask is full.

#include "lowering/builtins.hpp"
#include "lowering/ptx/steps.hpp"
#include "support/check.hpp"

#include <llvm/IR/PatternMatch.h>

namespace falx::lowering::ptx {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Value;

constexpr std::uint32_t warp = image::ptx_sub_group_size;
constexpr std::uint32_t all_lanes = ~0U;

struct shuffle_form {
  intrinsic::ID instruction;
  Value* operand;
  std::uint32_t last_lane = warp - 1;
};

std::optional<shuffle_form> relative_form(builder& out, Value* lane) {
  using namespace llvm::PatternMatch;
  const auto own = m_Intrinsic<intrinsic::nvvm_read_ptx_sreg_laneid>();
  Value* mask = nullptr;
  const llvm::APInt* step = nullptr;
  if (match(lane, m_c_Xor(own, m_Value(mask)))) return shuffle_form{intrinsic::nvvm_shfl_sync_bfly_i32, mask};
  if (match(lane, m_Add(own, m_APInt(step))) && step->abs().ult(warp))
    return step->isNegative() ? shuffle_form{intrinsic::nvvm_shfl_sync_up_i32, out.getInt(-*step), 0}
                              : shuffle_form{intrinsic::nvvm_shfl_sync_down_i32, out.getInt(*step)};
  return std::nullopt;
}

Value* shuffle(builder& out, Value* value, Value* lane) {
  const auto word = [&](Value* part) -> Value* {
    return out.CreateIntrinsic(
        intrinsic::nvvm_shfl_sync_idx_i32,
        {out.getInt32(all_lanes), out.CreateTrunc(part, out.getInt32Ty()), lane, out.getInt32(warp - 1)});
  };
  if (value->getType()->isIntegerTy(32)) return word(value);
  Value* low = out.CreateZExt(word(value), out.getInt64Ty());
  Value* high = out.CreateZExt(word(out.CreateLShr(value, 32)), out.getInt64Ty());
  return out.CreateOr(low, out.CreateShl(high, 32));
}

} // namespace

void simplify_shuffles(llvm::Function& entry) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(entry)) {
    if (call->getIntrinsicID() != intrinsic::nvvm_shfl_sync_idx_i32) continue;
    builder out(call);
    if (const auto form = relative_form(out, call->getArgOperand(2)))
      replace(*call, out.CreateIntrinsic(form->instruction, {out.getInt32(all_lanes), call->getArgOperand(1),
                                                             form->operand, out.getInt32(form->last_lane)}));
  }
}

Value* lower_collective(builder& out, llvm::CallInst& call, llvm::function_ref<Value*()> group_size,
                        llvm::function_ref<Value*()> position) {
  switch (*builtin_called(call)) {
  case builtin::sub_group_width: return out.getInt32(warp);
  case builtin::sub_group_lane: return out.CreateIntrinsic(intrinsic::nvvm_read_ptx_sreg_laneid, {});
  case builtin::sub_group_id: return out.CreateUDiv(position(), out.getInt32(warp));
  case builtin::sub_group_count:
    return out.CreateUDiv(out.CreateAdd(group_size(), out.getInt32(warp - 1)), out.getInt32(warp));
  case builtin::sub_group_size: {
    Value* items = group_size();
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(items); known && known->getZExtValue() % warp == 0)
      return out.getInt32(warp);
    // In a form that the driver folds once it knows the group's size.
    Value* left = out.CreateNUWSub(items, out.CreateAnd(position(), ~(warp - 1)));
    return out.CreateSelect(out.CreateIsNull(out.CreateAnd(items, warp - 1)), out.getInt32(warp),
                            out.CreateBinaryIntrinsic(intrinsic::umin, left, out.getInt32(warp)));
  }
  case builtin::shuffle_32:
  case builtin::shuffle_64: return shuffle(out, call.getArgOperand(0), call.getArgOperand(1));
  case builtin::ballot:
    return out.CreateZExt(
        out.CreateIntrinsic(intrinsic::nvvm_vote_ballot_sync, {out.getInt32(all_lanes), call.getArgOperand(0)}),
        call.getType());
  case builtin::barrier: return out.CreateIntrinsic(intrinsic::nvvm_barrier_cta_sync_aligned_all, {out.getInt32(0)});
  case builtin::sub_group_barrier: return out.CreateIntrinsic(intrinsic::nvvm_bar_warp_sync, {out.getInt32(all_lanes)});
  default: FALX_UNREACHABLE();
  }
}

} // namespace falx::lowering::ptx

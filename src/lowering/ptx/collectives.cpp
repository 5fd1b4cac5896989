#include "lowering/ptx/collectives.hpp"

#include "image/ptx_abi.hpp"
#include "lowering/builtins.hpp"
#include "support/check.hpp"

#include <llvm/IR/PatternMatch.h>

namespace falx::lowering::ptx {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Value;

constexpr std::uint32_t warp = image::ptx_sub_group_size;
constexpr std::uint32_t all_lanes = ~0U;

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
    // The driver folds this form once it knows the group's size.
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

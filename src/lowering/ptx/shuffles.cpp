#include "lowering/ptx/shuffles.hpp"

#include "image/ptx_abi.hpp"
#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/ptx/user_ptx.hpp"

#include <llvm/IR/PatternMatch.h>

namespace falx::lowering::ptx {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Value;

constexpr std::uint32_t warp = image::ptx_sub_group_size;

struct shuffle_form {
  intrinsic::ID instruction;
  Value* operand;
  std::uint32_t last_lane = warp - 1;
};

std::optional<shuffle_form> relative_form(builder& out, Value* lane, const auto& own) {
  using namespace llvm::PatternMatch;
  Value* mask = nullptr;
  const llvm::APInt* step = nullptr;
  if (match(lane, m_c_Xor(own, m_Value(mask)))) return shuffle_form{intrinsic::nvvm_shfl_sync_bfly_i32, mask};
  if (match(lane, m_Add(own, m_APInt(step))) && step->abs().ult(warp))
    return step->isNegative() ? shuffle_form{intrinsic::nvvm_shfl_sync_up_i32, out.getInt(-*step), 0}
                              : shuffle_form{intrinsic::nvvm_shfl_sync_down_i32, out.getInt(*step)};
  return std::nullopt;
}

} // namespace

void simplify_shuffles(llvm::Function& entry) {
  using namespace llvm::PatternMatch;
  if (uses(*entry.getParent(), user_ptx::indexed_shuffles)) return;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(entry)) {
    if (call->getIntrinsicID() != intrinsic::nvvm_shfl_sync_idx_i32) continue;
    builder out(call);
    // This is the warp's size less the sub-group's, as `lower_collective` encodes it.
    const std::uint64_t segments = llvm::cast<llvm::ConstantInt>(call->getArgOperand(3))->getZExtValue() >> 8;
    const auto thread = m_Intrinsic<intrinsic::nvvm_read_ptx_sreg_laneid>();
    Value* source = call->getArgOperand(2);
    if (const auto form = segments == 0 ? relative_form(out, source, thread)
                                        : relative_form(out, source, m_And(thread, m_SpecificInt(warp - 1 - segments))))
      replace(*call,
              out.CreateIntrinsic(form->instruction, {call->getArgOperand(0), call->getArgOperand(1), form->operand,
                                                      out.getInt32(segments << 8 | form->last_lane)}));
  }
}

} // namespace falx::lowering::ptx

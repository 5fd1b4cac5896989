#include "lowering/ptx/collectives.hpp"

#include "image/ptx_abi.hpp"
#include "lowering/builtins.hpp"
#include "lowering/transforms/sub_group_queries.hpp"
#include "support/check.hpp"

namespace falx::lowering::ptx {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Value;

constexpr std::uint32_t warp = image::ptx_sub_group_size;

/// Emits exchanges within one sub-group. `members` has a bit for each of the sub-group's lanes that takes part.
class warp_part {
public:
  warp_part(builder& out, std::uint32_t width) : m_out(out), m_width(width) {}

  Value* all_lanes() const { return m_out.getInt32(~0U >> (warp - m_width)); }
  Value* lane() const { return m_width == warp ? thread() : m_out.CreateAnd(thread(), m_width - 1); }

  Value* shuffle(Value* value, Value* source, Value* members) const {
    // The upper byte names the bits of the source that come from the thread's own lane, and the lower one the last
    // lane.
    Value* segments = m_out.getInt32((warp - m_width) << 8 | (warp - 1));
    Value* threads = in_warp(members);
    const auto word = [&](Value* part) -> Value* {
      return m_out.CreateIntrinsic(intrinsic::nvvm_shfl_sync_idx_i32,
                                   {threads, m_out.CreateTrunc(part, m_out.getInt32Ty()), source, segments});
    };
    if (value->getType()->isIntegerTy(32)) return word(value);
    Value* low = m_out.CreateZExt(word(value), m_out.getInt64Ty());
    Value* high = m_out.CreateZExt(word(m_out.CreateLShr(value, 32)), m_out.getInt64Ty());
    return m_out.CreateOr(low, m_out.CreateShl(high, 32));
  }

  /// The vote may also count other threads that run the same instruction, so their bits are cleared.
  Value* ballot(Value* predicate, Value* members) const {
    Value* votes = m_out.CreateIntrinsic(intrinsic::nvvm_vote_ballot_sync, {in_warp(members), predicate});
    if (m_width != warp) votes = m_out.CreateLShr(votes, first_thread());
    return members == m_out.getInt32(~0U) ? votes : m_out.CreateAnd(votes, members);
  }

  Value* barrier(Value* members) const {
    return m_out.CreateIntrinsic(intrinsic::nvvm_bar_warp_sync, {in_warp(members)});
  }

private:
  Value* thread() const { return m_out.CreateIntrinsic(intrinsic::nvvm_read_ptx_sreg_laneid, {}); }
  Value* first_thread() const { return m_out.CreateAnd(thread(), warp - m_width); }
  Value* in_warp(Value* members) const { return m_width == warp ? members : m_out.CreateShl(members, first_thread()); }

  builder& m_out;
  std::uint32_t m_width;
};

} // namespace

std::uint32_t sub_group_width(const image::kernel& described) {
  return described.required_sub_group_size != 0 ? described.required_sub_group_size : warp;
}

Value* lower_collective(builder& out, llvm::CallInst& call, std::uint32_t width,
                        llvm::function_ref<Value*()> group_size, llvm::function_ref<Value*()> position) {
  const warp_part part(out, width);
  const auto given = [&](unsigned index) { return call.getArgOperand(index); };
  switch (*builtin_called(call)) {
  case builtin::sub_group_width: return out.getInt32(width);
  case builtin::sub_group_lane: return part.lane();
  case builtin::sub_group_id:
  case builtin::sub_group_count:
  case builtin::sub_group_size: return answer_sub_group_query(out, *builtin_called(call), width, group_size, position);
  case builtin::shuffle_32:
  case builtin::shuffle_64: return part.shuffle(given(0), given(1), part.all_lanes());
  case builtin::subset_shuffle: return part.shuffle(given(0), given(1), given(2));
  case builtin::ballot: return out.CreateZExt(part.ballot(given(0), part.all_lanes()), call.getType());
  case builtin::subset_ballot: return part.ballot(given(0), given(1));
  case builtin::barrier: return out.CreateIntrinsic(intrinsic::nvvm_barrier_cta_sync_aligned_all, {out.getInt32(0)});
  case builtin::sub_group_barrier: return part.barrier(part.all_lanes());
  case builtin::subset_barrier: return part.barrier(given(0));
  default: FALX_UNREACHABLE();
  }
}

} // namespace falx::lowering::ptx

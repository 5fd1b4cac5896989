#include "lowering/amdgcn/collectives.hpp"

#include "lowering/builtins.hpp"
#include "support/check.hpp"

namespace falx::lowering::amdgcn {

namespace intrinsic = llvm::Intrinsic;
using llvm::Value;

Value* collectives::lower(llvm::CallInst& call) const {
  const auto given = [&](unsigned index) { return call.getArgOperand(index); };
  switch (*builtin_called(call)) {
  case builtin::sub_group_lane: return m_out.CreateAnd(wavefront_lane(), m_width - 1);
  case builtin::shuffle_32:
  case builtin::shuffle_64:
  case builtin::subset_shuffle: return shuffle(given(0), given(1));
  case builtin::ballot: return ballot(given(0), call.getType());
  case builtin::subset_ballot: return m_out.CreateAnd(ballot(given(0), call.getType()), given(1));
  case builtin::tangle: return ballot(m_out.getTrue(), call.getType());
  case builtin::barrier: return barrier(intrinsic::amdgcn_s_barrier, "workgroup");
  case builtin::sub_group_barrier:
  case builtin::subset_barrier: return barrier(intrinsic::amdgcn_wave_barrier, "wavefront");
  default: FALX_UNREACHABLE();
  }
}

Value* collectives::wavefront_lane() const {
  Value* all = m_out.getInt32(~0U);
  Value* lane = m_out.CreateIntrinsic(intrinsic::amdgcn_mbcnt_lo, {all, m_out.getInt32(0)});
  return m_wavefront_size == 32 ? lane : m_out.CreateIntrinsic(intrinsic::amdgcn_mbcnt_hi, {all, lane});
}

Value* collectives::first_lane() const { return m_out.CreateAnd(wavefront_lane(), m_wavefront_size - m_width); }

Value* collectives::shuffle(Value* value, Value* source) const {
  Value* address = m_out.CreateShl(m_out.CreateOr(first_lane(), m_out.CreateAnd(source, m_width - 1)), 2);
  const auto word = [&](Value* part) {
    Value* moved =
        m_out.CreateIntrinsic(intrinsic::amdgcn_ds_bpermute, {address, m_out.CreateTrunc(part, m_out.getInt32Ty())});
    return m_out.CreateZExt(moved, value->getType());
  };
  Value* low = word(value);
  if (value->getType()->isIntegerTy(32)) return low;
  return m_out.CreateOr(low, m_out.CreateShl(word(m_out.CreateLShr(value, 32)), 32));
}

Value* collectives::ballot(Value* predicate, llvm::Type* result) const {
  llvm::Type* mask = m_out.getIntNTy(m_wavefront_size);
  Value* votes = m_out.CreateIntrinsic(mask, intrinsic::amdgcn_ballot, {predicate});
  votes = m_out.CreateLShr(votes, m_out.CreateZExt(first_lane(), mask));
  return m_out.CreateZExt(m_out.CreateTrunc(votes, m_out.getIntNTy(m_width)), result);
}

Value* collectives::barrier(intrinsic::ID which, llvm::StringRef scope) const {
  const llvm::SyncScope::ID lanes = m_out.getContext().getOrInsertSyncScopeID(scope);
  m_out.CreateFence(llvm::AtomicOrdering::Release, lanes);
  m_out.CreateIntrinsic(which, {});
  return m_out.CreateFence(llvm::AtomicOrdering::Acquire, lanes);
}

} // namespace falx::lowering::amdgcn

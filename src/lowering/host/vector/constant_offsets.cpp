#include "lowering/host/vector/constant_offsets.hpp"

#include <llvm/IR/PatternMatch.h>

namespace falx::lowering::host {
namespace {

/// Rewrites `((x << up) + c) >> down` as `(x << (up - down)) + (c >> down)`, where no bit is lost.
void distribute_shift(llvm::BinaryOperator& shift) {
  using namespace llvm::PatternMatch;
  Value* x = nullptr;
  const llvm::APInt* up = nullptr;
  const llvm::APInt* added = nullptr;
  const llvm::APInt* down = nullptr;
  if (!shift.getType()->isIntegerTy(64) ||
      !match(&shift, m_LShr(m_NUWAddLike(m_NUWShl(m_Value(x), m_APInt(up)), m_APInt(added)), m_APInt(down))) ||
      up->uge(64) || up->ult(*down) || down->isZero() || down->ugt(added->countr_zero()))
    return;
  builder b(&shift);
  Value* scaled = b.CreateShl(x, *up - *down, "", /*HasNUW=*/true, /*HasNSW=*/true);
  replace(shift, b.CreateNSWAdd(scaled, b.getInt(added->lshr(*down))));
}

} // namespace

void separate_constant_offsets(Function& body, pass_runner& passes) {
  for (llvm::BinaryOperator* each : instructions_of<llvm::BinaryOperator>(body)) distribute_shift(*each);
  passes.run(body, "separate-const-offset-from-gep,early-cse");
}

} // namespace falx::lowering::host

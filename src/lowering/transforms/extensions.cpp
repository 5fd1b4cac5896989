#include "lowering/transforms/extensions.hpp"

#include "lowering/editing.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::lowering {
namespace {

using namespace llvm::PatternMatch;

/// If the value is a product with a multiple of 2^32, emits its upper half. Otherwise returns null.
llvm::Value* upper_half(llvm::IRBuilder<>& b, llvm::Value* raised) {
  llvm::Value* wide = nullptr;
  const llvm::APInt* by = nullptr;
  if (match(raised, m_Mul(m_Value(wide), m_APInt(by))) && by->countr_zero() >= 32)
    return b.CreateMul(b.CreateTrunc(wide, b.getInt32Ty()), b.getInt(by->lshr(32).trunc(32)));
  if (!match(raised, m_Shl(m_Value(wide), m_APInt(by))) || by->ult(32) || by->uge(64)) return nullptr;
  llvm::Value* index = b.CreateTrunc(wide, b.getInt32Ty());
  return *by == 32 ? index : b.CreateShl(index, by->getZExtValue() - 32);
}

} // namespace

void restore_extensions(llvm::Function& body) {
  for (llvm::BinaryOperator* shift : instructions_of<llvm::BinaryOperator>(body)) {
    llvm::Value* raised = nullptr;
    const llvm::APInt* down = nullptr;
    const llvm::APInt* added = nullptr;
    if (!shift->getType()->isIntegerTy(64) || !match(shift, m_AShr(m_Value(), m_APInt(down))) || down->ugt(32))
      continue;
    const bool adds =
        match(shift->getOperand(0), m_AddLike(m_Value(raised), m_APInt(added))) && added->countr_zero() >= 32;
    llvm::IRBuilder<> b(shift);
    llvm::Value* index = upper_half(b, adds ? raised : shift->getOperand(0));
    if (index == nullptr) continue;
    if (adds) index = b.CreateAdd(index, b.getInt(added->lshr(32).trunc(32)));
    index = b.CreateSExt(index, b.getInt64Ty());
    replace(*shift, *down == 32 ? index : b.CreateShl(index, 32 - down->getZExtValue(), "", false, /*HasNSW=*/true));
  }
}

} // namespace falx::lowering

#include "lowering/transforms/extensions.hpp"

#include "lowering/editing.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::lowering {

void restore_extensions(llvm::Function& body) {
  using namespace llvm::PatternMatch;
  for (llvm::BinaryOperator* shift : instructions_of<llvm::BinaryOperator>(body)) {
    llvm::Value* wide = nullptr;
    const llvm::APInt* down = nullptr;
    const llvm::APInt* up = nullptr;
    const llvm::APInt* added = nullptr;
    const auto raised = m_Shl(m_Value(wide), m_APInt(up));
    if (!shift->getType()->isIntegerTy(64) || !match(shift, m_AShr(m_Value(), m_APInt(down))) || down->ugt(32))
      continue;
    const bool adds = match(shift->getOperand(0), m_AddLike(raised, m_APInt(added))) && added->countr_zero() >= 32;
    if ((!adds && !match(shift->getOperand(0), raised)) || up->ult(32) || up->uge(64)) continue;
    llvm::IRBuilder<> b(shift);
    llvm::Value* index = b.CreateTrunc(wide, b.getInt32Ty());
    if (*up != 32) index = b.CreateShl(index, up->getZExtValue() - 32);
    if (adds) index = b.CreateAdd(index, b.getInt(added->lshr(32).trunc(32)));
    index = b.CreateSExt(index, b.getInt64Ty());
    replace(*shift, *down == 32 ? index : b.CreateShl(index, 32 - down->getZExtValue(), "", false, /*HasNSW=*/true));
  }
}

} // namespace falx::lowering

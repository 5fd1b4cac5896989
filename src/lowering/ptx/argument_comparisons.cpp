#include "lowering/ptx/argument_comparisons.hpp"

#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"

#include <llvm/Analysis/ValueTracking.h>

namespace falx::lowering::ptx {
namespace {

bool may_be_in_argument(const llvm::Value* operand) {
  if (!operand->getType()->isPointerTy()) return false;
  llvm::SmallVector<const llvm::Value*> origins;
  llvm::getUnderlyingObjects(operand, origins, nullptr, 0);
  return llvm::any_of(origins, [](const llvm::Value* origin) {
    const auto* argument = llvm::dyn_cast<llvm::Argument>(origin);
    return argument != nullptr && argument->hasByValAttr();
  });
}

} // namespace

void compare_argument_addresses_as_integers(llvm::Function& entry) {
  for (llvm::ICmpInst* comparison : instructions_of<llvm::ICmpInst>(entry)) {
    if (llvm::none_of(comparison->operand_values(), may_be_in_argument)) continue;
    builder out(comparison);
    const auto number = [&](unsigned i) { return out.CreatePtrToInt(comparison->getOperand(i), out.getInt64Ty()); };
    llvm::Value* left = number(0);
    replace(*comparison, out.CreateICmp(comparison->getPredicate(), left, number(1)));
  }
}

} // namespace falx::lowering::ptx

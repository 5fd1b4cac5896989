#include "lowering/ptx/wide_shifts.hpp"

#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

namespace falx::lowering::ptx {

void bound_wide_shifts(llvm::Function& function) {
  for (llvm::BinaryOperator* shift : instructions_of<llvm::BinaryOperator>(function)) {
    llvm::Value* const amount = shift->getOperand(1);
    if (!shift->isShift() || llvm::isa<llvm::Constant>(amount)) continue;
    llvm::Type* const type = shift->getType();
    const unsigned width = type->getScalarSizeInBits();
    // A right shift of several words moves bits between them with left shifts.
    if (width <= (shift->getOpcode() == llvm::Instruction::Shl ? 32 : 64)) continue;

    builder out(shift);
    llvm::Value* result = out.CreateBinOp(shift->getOpcode(), shift->getOperand(0), out.CreateAnd(amount, 63));
    for (unsigned step = 64; step < width; step *= 2) {
      llvm::Value* const moved = out.CreateBinOp(shift->getOpcode(), result, llvm::ConstantInt::get(type, step));
      result = out.CreateSelect(out.CreateIsNotNull(out.CreateAnd(amount, step)), moved, result);
    }
    if (width == 64 && llvm::computeKnownBits(amount, function.getDataLayout()).getMaxValue().uge(64))
      result = out.CreateSelect(out.CreateICmpULT(amount, llvm::ConstantInt::get(type, 64)), result,
                                llvm::Constant::getNullValue(type));
    replace(*shift, result);
  }
}

} // namespace falx::lowering::ptx

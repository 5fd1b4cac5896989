#include "lowering/amdgcn/half_products.hpp"

namespace falx::lowering::amdgcn {
namespace {

llvm::Value* hide_each_element(builder& out, llvm::Value* value) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
  if (vector == nullptr) return make_opaque(out, value);
  llvm::Value* hidden = value;
  for (unsigned index = 0; index < vector->getNumElements(); ++index)
    hidden = out.CreateInsertElement(hidden, make_opaque(out, out.CreateExtractElement(value, index)), index);
  return hidden;
}

} // namespace

void fence_half_conversions(llvm::Function& function) {
  for (llvm::FPTruncInst* conversion : instructions_of<llvm::FPTruncInst>(function)) {
    if (!conversion->getSrcTy()->getScalarType()->isFloatTy() || !conversion->getDestTy()->getScalarType()->isHalfTy())
      continue;
    builder out(conversion);
    conversion->setOperand(0, hide_each_element(out, conversion->getOperand(0)));
  }
}

} // namespace falx::lowering::amdgcn

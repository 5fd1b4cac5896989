#include "lowering/spirv/translator/common/ir.hpp"

namespace falx::lowering::spirv {

bool is_legal_scalar(const llvm::Type* type) {
  if (type->isIntegerTy()) return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
  return type->isVoidTy() || type->isPointerTy() || type->isHalfTy() || type->isFloatTy() || type->isDoubleTy();
}

bool holds_pointers(const llvm::GlobalVariable& variable) {
  return variable.hasInitializer() && variable.getInitializer()->needsRelocation();
}

std::string text_of(const llvm::Type& type) {
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

} // namespace falx::lowering::spirv

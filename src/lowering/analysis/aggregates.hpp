#pragma once

// Treats vectors, arrays and structures alike, for the passes that split them into scalars.

#include <llvm/IR/DerivedTypes.h>

namespace falx::lowering {

/// The number of elements or fields in a vector, an array or a structure. It is 0 for any other type.
inline unsigned member_count(const llvm::Type* type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) return vector->getNumElements();
  if (type->isArrayTy()) return type->getArrayNumElements();
  return type->isStructTy() ? type->getStructNumElements() : 0;
}

inline llvm::Type* member_type(const llvm::Type* type, unsigned index) {
  return type->getContainedType(type->isStructTy() ? index : 0);
}

} // namespace falx::lowering

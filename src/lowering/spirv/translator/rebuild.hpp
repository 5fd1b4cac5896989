#pragma once

// The two halves of `rebuild`: the module's functions and variables, and a function's instructions.

#include "lowering/spirv/translator/spaces.hpp"

namespace falx::lowering::spirv {

struct rebuilt_globals {
  llvm::Module& module;
  const space_analysis& spaces;
  /// Whether every function ends with the entry's two parameters for reports.
  bool reports = false;
  /// From each function, variable and parameter that is used to its new self.
  llvm::DenseMap<const llvm::Value*, llvm::Value*> twins{0};

  /// The new type of a value, or of a function's result. Refuses all but numbers and pointers.
  llvm::Type* type_of(const llvm::Value* value, llvm::Type* old) const;
};

/// An array of the widest integers that the alignment allows, with room for so many bytes.
llvm::ArrayType* storage_for(llvm::LLVMContext& context, std::uint64_t bytes, llvm::Align alignment);

void rebuild_body(llvm::Function& old, const rebuilt_globals& globals);

} // namespace falx::lowering::spirv

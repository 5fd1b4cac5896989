#pragma once

// The half of `rebuild` that copies a function's instructions. rebuild.cpp declares the functions and variables.

#include "lowering/spirv/translator/common/address_spaces.hpp"

namespace falx::lowering::spirv {

struct rebuilt_globals {
  llvm::Module& module;
  const space_analysis& spaces;
  /// If set, every function takes the printf buffer and its limit as its last two parameters.
  bool uses_printf_buffer = false;
  /// Maps each function, variable and parameter that is used to its counterpart in the new module.
  llvm::DenseMap<const llvm::Value*, llvm::Value*> mapped{0};

  /// The new type of a value, or of a function's result. It refuses all but legal scalars.
  llvm::Type* type_of(const llvm::Value* value, llvm::Type* old) const;
};

/// An array of the widest integers that the alignment allows, with room for so many bytes.
llvm::ArrayType* storage_for(llvm::LLVMContext& context, std::uint64_t bytes, llvm::Align alignment);

void rebuild_body(llvm::Function& old, const rebuilt_globals& globals);

} // namespace falx::lowering::spirv

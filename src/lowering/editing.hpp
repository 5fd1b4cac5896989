#pragma once

// Small helpers for the steps that rewrite IR.

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::lowering {

/// A function's instructions of one class, in a list that survives changes to the function.
template <typename Class> llvm::SmallVector<Class*> instructions_of(llvm::Function& function) {
  llvm::SmallVector<Class*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* match = llvm::dyn_cast<Class>(&instruction)) found.push_back(match);
  return found;
}

/// Where the load reads its function's first parameter, if that is a fixed place.
inline std::optional<std::uint64_t> argument_offset(const llvm::LoadInst& load) {
  llvm::APInt offset(64, 0);
  const llvm::Value* base =
      load.getPointerOperand()->stripAndAccumulateConstantOffsets(load.getDataLayout(), offset, true);
  return base == load.getFunction()->getArg(0) ? std::optional(offset.getZExtValue()) : std::nullopt;
}

/// Erases the instruction. `value` may be null where nothing uses it.
inline void replace(llvm::Instruction& instruction, llvm::Value* value) {
  if (value != nullptr && !instruction.use_empty()) instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

} // namespace falx::lowering

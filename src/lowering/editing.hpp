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

/// Replaces the instruction's uses with `value`, and erases it. `value` may be null if there are no uses.
inline void replace(llvm::Instruction& instruction, llvm::Value* value) {
  if (value != nullptr && !instruction.use_empty()) instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

/// Tells LLVM that the call, usually of inline assembly, only computes its result. It may then be merged with an equal
/// call, or deleted if unused.
inline void mark_effect_free(llvm::CallInst& call) {
  call.setDoesNotAccessMemory();
  call.setDoesNotThrow();
  call.addFnAttr(llvm::Attribute::WillReturn);
}

} // namespace falx::lowering

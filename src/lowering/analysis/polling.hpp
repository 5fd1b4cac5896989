#pragma once

#include <llvm/IR/InstIterator.h>

namespace falx::lowering {

/// Whether this is an atomic or volatile access whose result is used. In a valid program, only such a read can see
/// another work-item's write with no barrier between the two, so only it can make a work-item wait for another.
inline bool may_poll(const llvm::Instruction& instruction) {
  return (instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty();
}

/// Whether any of the function's own instructions may poll. It does not look into calls.
inline bool may_poll(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& each) { return may_poll(each); });
}

} // namespace falx::lowering

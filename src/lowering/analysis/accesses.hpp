#pragma once

// Which memory a kernel's instructions touch.

#include <llvm/IR/Instructions.h>

namespace falx::lowering {

/// Whether the pointer surely points to private memory, local memory or the kernel's parameters. Nothing outside the
/// work-group can see those.
bool is_on_chip(const llvm::Value* pointer);

/// The address that a load, a store or an atomic operation accesses. It is null for any other instruction.
llvm::Value* address_of(llvm::Instruction& access);
inline const llvm::Value* address_of(const llvm::Instruction& access) {
  return address_of(const_cast<llvm::Instruction&>(access));
}

} // namespace falx::lowering

#pragma once

#include <llvm/IR/Instruction.h>

namespace falx::lowering {

/// Replaces an atomic access with plain loads and stores. The memory must be private to the work-item.
void make_non_atomic(llvm::Instruction& access);

} // namespace falx::lowering

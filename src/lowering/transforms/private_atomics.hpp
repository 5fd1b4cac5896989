#pragma once

#include <llvm/IR/Instruction.h>

namespace falx::lowering {

/// Replaces an atomic access by ordinary loads and stores. No other thread may access the memory at the same time.
void make_non_atomic(llvm::Instruction& access);

} // namespace falx::lowering

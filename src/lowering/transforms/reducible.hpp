#pragma once

// A cycle with several entries, which `goto` and Duff's device make, is irreducible. llvm::LoopInfo does not see such a
// cycle, so code that relies on LoopInfo to find every repetition needs a reducible function.

#include <llvm/IR/Function.h>

namespace falx::lowering {

bool is_reducible(llvm::Function& function);

/// Gives each irreducible cycle one header, which branches on to the entry that was meant. It takes the place of LLVM's
/// fix-irreducible, which in version 22 miscompiles nested cycles.
///
/// Premises: the function has no indirectbr, callbr or invoke. Work-items that are in step may get out of step inside
/// such a cycle, though they meet again after it. It must follow simplifycfg and jump threading, which can undo it.
void make_reducible(llvm::Function& function);

} // namespace falx::lowering

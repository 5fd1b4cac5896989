#pragma once

// A cycle with several entries, which `goto` and Duff's device make, is irreducible. llvm::LoopInfo does not see such a
// cycle, so code that relies on LoopInfo to find every repetition needs a reducible function.

#include <llvm/IR/Function.h>

namespace falx::lowering {

/// Gives each irreducible cycle one header, which then branches to the intended entry. It is used in place of LLVM's
/// fix-irreducible, which miscompiles nested cycles in version 22.
///
/// The function must have no indirectbr, callbr or invoke. Work-items that run in lockstep may diverge inside such a
/// cycle, though they reconverge after it. The pass must follow simplifycfg and jump threading, which can undo it.
void make_reducible(llvm::Function& function);

} // namespace falx::lowering

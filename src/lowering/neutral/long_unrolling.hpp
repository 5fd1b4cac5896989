#pragma once

// Code for GPUs often asks for long loops to be unrolled, so that arrays can live in a GPU's many registers. The CPU
// has too few to gain from that, and would vectorise every copy for each of its versions. So where `#pragma unroll`
// would make a function much longer, the neutral module keeps those loops, and every target but the CPU unrolls them
// first.
//
// Only loop metadata changes, so this holds for any code.

#include <llvm/IR/Module.h>

namespace falx::lowering::neutral {

/// Hides the pragmas of the longest loops from LLVM, until the rest would add little to the function.
void defer_long_unrolling(llvm::Function& function);

/// Gives the hidden pragmas back to LLVM. Returns whether there were any.
bool restore_pragmas(llvm::Function& function);

} // namespace falx::lowering::neutral

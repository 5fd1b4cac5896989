#pragma once

// LLVM 21's back end writes no scope on a compare-and-swap, which PTX takes for the GPU's scope. One that the host or
// another GPU also works on would then not be atomic. The scope is put back in the text, because the back end makes
// further swaps itself, for narrow types.

#include "lowering/ptx/listing.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

/// A scope of PTX that is wide enough for every swap in the module. It must be asked after `lower_atomics`, which turns
/// into swaps the other operations of the system's scope that have no instruction.
llvm::StringRef widest_swap_scope(llvm::Module& module);

/// Gives `scope` to each swap that has a memory order and no scope. A wider scope than was asked for is always correct.
/// The user's text is left alone.
void write_swap_scopes(listing& lines, llvm::StringRef scope);

} // namespace falx::lowering::ptx

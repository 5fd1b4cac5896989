#pragma once

// LLVM's loop passes and its register allocator take time with the square of a function's length. So a very long
// function is cut into pieces, each of which becomes a function of its own.
//
// A piece is a block with all that it dominates, less the pieces within. It therefore has one entry. A piece starts
// only outside loops, or in one that is at least as long as a piece, so that the call costs little beside the work.
//
// The function must have no convergent operations left. It stays whole if it looks at its own stack frame, calls code
// that needs other processor features, or has variables that are large or not static.

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Returns the new functions, or none if the function is not very long.
llvm::SmallVector<Function*> outline_pieces(Function& function);

} // namespace falx::lowering::host

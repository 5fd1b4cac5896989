#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Moves loads of global memory up past branches that join again, because the driver starts no load before a branch.
/// transforms/hoisting.hpp has the premises. A load passes a store only if the load is invariant or the store is to
/// memory on the chip.
///
/// It declines if the user's PTX has effects, since inline assembly may store without saying so.
void start_loads_early(llvm::Function& entry);

} // namespace falx::lowering::ptx

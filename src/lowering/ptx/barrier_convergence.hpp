#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

/// Puts a barrier of the warp before each barrier of the block, in a kernel that may hold a lock: one that uses the
/// result of an atomic or volatile read, or has inline assembly or intrinsics of the user's that might do so. A block's
/// barrier already needs the whole warp, so this changes no correct program.
///
/// NVIDIA's compiler takes a warp to be converged near a block's barrier, and may wait for the warp well before it. If
/// that wait lands inside a lock, the thread that holds the lock waits for those that want it. An explicit barrier
/// stays in its place.
void converge_before_barriers(llvm::Module& module);

} // namespace falx::lowering::ptx

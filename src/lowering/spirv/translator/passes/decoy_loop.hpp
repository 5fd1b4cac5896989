#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Works around a bug in PoCL 7. If the kernel has loops or barriers, this starts it with a loop that never runs, and
/// that exists only if `spirv_switch::pocl` is set.
///
/// PoCL has two methods of running a group's work-items on one thread. The default one puts barriers of its own into
/// loops, and replicates the code after each. That gives wrong answers for some kernels, and never finishes for others.
/// PoCL picks the other method if a loop with a barrier has two exits, as the decoy does.
///
/// The other method has a bug too: all work-items share an alloca that is used after a barrier only through pointers
/// that were computed before it. So the decoy also loads from each alloca directly.
///
/// In a kernel with no barrier, that would only waste stack, because its work-items run one after another. But they
/// share each alloca even if PoCL vectorises them, as it may once it has removed the kernel's loops. So a kernel with
/// allocas and no barrier also gets a loop that cannot be removed.
void add_decoy_loop(llvm::Function& entry);

} // namespace falx::lowering::spirv

#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::lowering::amdgcn {

/// Turns into a loop of compare-and-swap each integer atomic operation whose instruction would not be atomic on the
/// memory of the host or of another GPU. PCIe carries only additions, exchanges and swaps, though some processors do
/// the others correctly within the device's scope. LLVM 22's back end applies this rule itself, and LLVM 21's does not.
///
/// It must follow LLVM's optimiser, which finds the operations that are on local or private memory.
void expand_remote_atomics(llvm::Module& module, const llvm::TargetMachine& machine);

} // namespace falx::lowering::amdgcn

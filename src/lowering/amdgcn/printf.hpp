#pragma once

#include "lowering/amdgcn/common.hpp"
#include "lowering/pipeline.hpp"

namespace falx::lowering::amdgcn {

/// Whether the kernel, or a function that it calls, prints or can fail.
bool prints(llvm::Function& kernel);

/// Turns printf, failed assertions and traps into calls that write a record to the launch's ring, and links in the
/// function that does so (src/builtins/amdgcn). A work-item that fails then returns, and no barrier waits for it.
///
/// Only an entry point can return in that way and read the launch, so the functions on the way are inlined. The kernels
/// must be entry points already.
void lower_printf(llvm::Module& module, pass_runner& passes, const options& settings);

} // namespace falx::lowering::amdgcn

#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering::host {

/// Replaces the built-ins that do not depend on the work-item, in every function: `is_cpu` becomes true, `rsqrt` a
/// square root and a division, and `driver_combines` false. It assumes nothing.
void lower_pure_builtins(llvm::Module& module);

} // namespace falx::lowering::host

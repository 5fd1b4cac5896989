#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering::host {

/// Inlines every function that refers to a variable in local memory. Afterwards only kernels refer to such variables,
/// and only from instructions, never from constant expressions.
///
/// It assumes, from target.hpp, that there is no recursion and no indirect call.
void confine_local_memory(llvm::Module& module);

} // namespace falx::lowering::host

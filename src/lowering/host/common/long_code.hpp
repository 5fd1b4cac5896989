#pragma once

// Keeps the time that a kernel takes to build in proportion to its length.

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Whether the function is so long that LLVM's usual algorithms would be slow on it.
bool is_very_long(const Function& function);

/// Turns variables that are only loaded and stored whole into SSA values.
void promote_variables(Function& function, llvm::ArrayRef<llvm::AllocaInst*> variables);

} // namespace falx::lowering::host

#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

/// Strips debug information down to line numbers. The PTX then has `.loc` directives but no `debug` in its target,
/// which would make the driver turn its optimiser off.
void keep_line_numbers(llvm::Module& module);

} // namespace falx::lowering::ptx

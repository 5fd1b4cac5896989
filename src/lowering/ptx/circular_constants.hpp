#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Makes each constant that points to itself, directly or through others, a variable that the kernel initialises as it
/// starts. PTX cannot spell such an initialiser. All threads write the same bytes, so their order does not matter.
///
/// It must run before `mark_read_only_loads` and `mark_grid_dependencies`, which need to see those stores.
void write_circular_constants(llvm::Function& entry);

} // namespace falx::lowering::ptx

#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering {

/// Gives every floating-point operation the `contract` flag, so that products fuse with sums across statements, as
/// under nvcc and hipcc. In PTX, an operation without the flag gets a rounding mode, which also stops the driver from
/// fusing it.
///
/// The IR cannot tell where the source forbade contraction, so this may run only under `options::contract`.
void allow_contraction(llvm::Function& function);

} // namespace falx::lowering

#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Gives every floating-point operation the `contract` flag, so that products fuse with sums across statements, as
/// under nvcc. An operation without the flag gets a rounding mode in the PTX, which also stops the driver from fusing
/// it.
///
/// The IR cannot tell where the source forbade contraction, so this may run only under `options::contract`.
void allow_contraction(llvm::Function& function);

} // namespace falx::lowering::ptx

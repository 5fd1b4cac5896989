#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Removes `freeze`, which SPIR-V lacks. A driver that is built on LLVM would then see poison again, so the arithmetic
/// that feeds a `freeze` loses its no-wrap flags, and its shift counts are masked to the width.
void remove_freezes(llvm::Function& function);

} // namespace falx::lowering::spirv

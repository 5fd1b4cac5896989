#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering::spirv {

/// Whether the module allows every product to be fused with every sum. SPIR-V can grant that only to a whole kernel.
bool allows_all_contraction(const llvm::Module& module);

} // namespace falx::lowering::spirv

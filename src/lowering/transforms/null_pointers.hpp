#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering {

/// Passes null, and any other constant address, through inline assembly wherever it has an offset added, or is merged
/// or compared with a pointer to local or private memory. Afterwards LLVM sees no constant in those places.
///
/// Address space inference would convert the constant to the other space and back, which changes its value, and LLVM 22
/// crashes on the offset. So this must run before each such inference, including the back end's. The module must
/// be for an NVIDIA or an AMD GPU.
void hide_null_pointers(llvm::Module& module);

} // namespace falx::lowering

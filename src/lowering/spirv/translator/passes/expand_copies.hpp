#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Turns every memcpy, memmove and memset into loads and stores, which are no wider than their alignment, and volatile
/// if the call was. A memmove either reads everything before it writes, or picks its direction at run time.
void expand_copies(llvm::Function& function);

} // namespace falx::lowering::spirv

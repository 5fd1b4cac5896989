#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Casts each pointer that is loaded straight from the arguments to the global address space and back, so that address
/// space inference can use global accesses. The host made those pointers, and it cannot name local or private memory.
/// Pointers that are loaded from anywhere else stay generic.
void assume_global_arguments(llvm::Function& entry);

} // namespace falx::lowering::ptx

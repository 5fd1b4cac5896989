#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

/// Turns each variable whose type is an integer that PTX lacks, such as `i40`, into an array with the same bytes.
/// LLVM's optimiser can make such variables, so this runs after it.
void widen_odd_variables(llvm::Module& module);

} // namespace falx::lowering::ptx

#pragma once

#include "image/ptx_abi.hpp"

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Finds the captured pointers through which a neutral kernel makes atomic accesses to global memory. If it cannot
/// trace one of those to a capture, the result is `unknown`. The module must hold only this kernel, which is not
/// changed apart from an attribute that shows the result to tests.
image::ptx_atomic_pointers find_atomic_pointers(llvm::Function& kernel);

} // namespace falx::lowering::ptx

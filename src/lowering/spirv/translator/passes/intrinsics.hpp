#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Expands LLVM's intrinsics, and divisions of more than 64 bits, into ordinary instructions. Only those that the maths
/// passes know remain. Little is lost, because drivers are built on LLVM too and recognise the patterns.
void expand_intrinsics(llvm::Function& function);

} // namespace falx::lowering::spirv

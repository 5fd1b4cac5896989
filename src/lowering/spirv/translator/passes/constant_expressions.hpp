#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Turns each operand that is a constant expression into instructions, so that later passes need only handle those.
/// LLVM's passes and its IR builder fold them back, so this runs again after them.
void expand_constant_expressions(llvm::Function& function);

} // namespace falx::lowering::spirv

#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Turns each `llvm.canonicalize` of a vector into one for each element, because LLVM 21's back end stops the compiler
/// at a pair of floats or halves. It must follow the optimiser, which may form such vectors.
void scalarise_canonicalize(llvm::Function& function);

} // namespace falx::lowering::ptx

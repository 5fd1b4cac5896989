#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Splits integers until each has 1, 8, 16, 32 or 64 bits. One of any other width becomes 64-bit limbs, the lowest
/// first, with zeros above its own bits.
///
/// A split load or store touches the same bytes as before, but in pieces. So this must follow `lower_atomics`, and also
/// `scalarise`.
void split_integers(llvm::Function& function);

} // namespace falx::lowering::spirv

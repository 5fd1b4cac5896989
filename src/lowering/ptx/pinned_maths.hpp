#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Keeps the whole of each sine and cosine of a `double` where the source computes it, by passing the result through a
/// convergent move, which LLVM never sinks.
///
/// Such a function branches, loads coefficients, and ends in a polynomial. LLVM would sink the polynomial to the first
/// use of the result, and leave the loads behind. Each result that waits for its use would then hold 16 registers in
/// place of 2. The move changes no value and the driver removes it, so there are no premises. It must run before
/// `lower_maths`.
void pin_trigonometry(llvm::Function& function);

} // namespace falx::lowering::ptx

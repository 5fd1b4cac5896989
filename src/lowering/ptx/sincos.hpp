#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Replaces a sine and a cosine of the same `float` or `double` with one `sincos`, which reduces its argument once.
/// NVIDIA's `sin` and `cos` of a `double` also load their coefficients from a table, which its `sincos` does not.
///
/// The two calls must be in one block, so that no path computes more than it did. Approximate calls are left alone,
/// since each is one instruction. It must run before `lower_maths`.
void pair_sincos(llvm::Function& function);

} // namespace falx::lowering::ptx

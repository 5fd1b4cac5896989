#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Keeps the amount of every `shl.b64` below 64. It must follow the optimiser, which would remove its masks.
///
/// PTX promises 0 for a larger amount. LLVM relies on that for `n < 64 ? x << n : 0`, and for any shift of a wider
/// integer. But NVIDIA's compiler (CUDA 13.0) ignores such a shift of a product once it knows the amount, which may be
/// a stable argument or the counter of a loop that it has unrolled.
///
/// A 64-bit shift by a larger amount still gives 0. LLVM leaves that undefined, but libdevice's `pow` relies on it.
void bound_wide_shifts(llvm::Function& function);

} // namespace falx::lowering::ptx

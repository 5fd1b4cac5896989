#pragma once

#include "lowering/ptx/listing.hpp"

namespace falx::lowering::ptx {

/// Rewrites `a - x` as `~x + a + 1`, where `a` is computed from launch constants and stable arguments alone and
/// `x` is not. It works on text, because LLVM would fold that back. If such an `a` is an operand of the user's text,
/// which cannot be rewritten, the module loses its launch constants instead.
///
/// On sm_90, NVIDIA's compiler (CUDA 13.0, driver 580) computes `x - a` for `max(a - x, b)` and its like, if it learns
/// late that `a` is constant. That happens with a 64-bit shift of a launch constant. It does the same
/// where `x` is constant too, as in `max(size - 3, 0)`. So a sum or difference of such values that reaches a minimum or
/// a maximum is complemented twice, which keeps the two instructions from being joined.
void respell_constant_subtractions(listing& lines);

} // namespace falx::lowering::ptx

#pragma once

#include "lowering/ptx/listing.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

/// From compute capability 8.0, makes each `rounded_bfloat16` the GPU's conversion. If what it rounds is a sum, a
/// difference, a product, a minimum or a maximum of floats that are exactly bfloat16s, it becomes that operation on
/// bfloat16s instead. Results that are packed into an integer become a vector, which LLVM then computes in pairs.
///
/// A float has more than twice the precision, so the results are the same, except for the bits of a NaN. The new
/// operations may not be fused, because the headers round after each.
void use_bfloat16_instructions(llvm::Module& module, unsigned level);

/// Drops `.ftz` from the conversions of a bfloat16 to a float below sm_90, where LLVM 21 writes it and PTX has none.
void drop_bfloat16_flushes(listing& lines, unsigned level);

} // namespace falx::lowering::ptx

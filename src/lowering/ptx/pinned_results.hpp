#pragma once

// The runtime may switch between versions of a kernel at any launch, so they must all compute the same bits. These two
// passes take from the driver the only two liberties with which its knowledge of a constant could change a result. They
// work on text, after LLVM has made its own choices once for all versions. The user's text is left alone.

#include "lowering/ptx/listing.hpp"

namespace falx::lowering::ptx {

/// Gives each floating-point sum, difference and product the rounding mode that it has by default. Without a stated
/// mode, the driver may fuse a product with a sum, and whether it does depends on the branches that lie between them.
void pin_rounding(listing& lines);

/// Hides from the driver each operand of an approximate instruction that could become a constant in some version, such
/// as a converted argument or the counter of a loop that it may unroll. The driver would fold such an instruction with
/// other arithmetic than the GPU's. Hiding costs one integer instruction, and data that was loaded needs none.
void hide_approximated_operands(listing& lines);

} // namespace falx::lowering::ptx

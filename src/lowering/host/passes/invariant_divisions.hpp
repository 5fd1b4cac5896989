#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Replaces a division or remainder in a loop by multiplications, if the divisor does not change in that loop.
/// The divisor's reciprocal is computed once, before the outermost such loop. In an entry, whose loops run the groups
/// and their gangs, that covers every division by one of the kernel's arguments or sizes.
///
/// It takes integers of up to 64 bits, and vectors of them with one divisor. It is exact for all of them. Computing the
/// reciprocal cannot trap, even if the divisor is 0 and the division never runs.
void multiply_by_reciprocals(Function& function);

} // namespace falx::lowering::host

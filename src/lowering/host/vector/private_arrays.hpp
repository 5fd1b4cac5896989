#pragma once

// Private memory that is still there after optimisation.

#include "lowering/host/builder.hpp"

namespace falx::lowering::host {

/// Turns short copies and fills into loads and stores, which can be vectorised.
void expand_short_transfers(Function& body);

/// Where every access of a variable can be found, replaces it by one for the whole gang in which the lanes' elements
/// lie side by side. A uniform index then makes a plain vector access. Other variables get a whole copy for each lane.
void interleave_private_arrays(Function& body, unsigned width);

bool is_interleaved(const llvm::AllocaInst& memory);

} // namespace falx::lowering::host

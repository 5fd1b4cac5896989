#pragma once

#include "lowering/host/common/processor.hpp"

namespace falx::lowering::host {

/// Stops the code generator from turning a load, a blend and a store of one vector into a masked store. That is how a
/// gang updates its private arrays, and AVX2's masked store is ten times as slow on AMD's processors.
///
/// It makes the load volatile, which changes no result. So it must follow the optimiser, which that would hinder.
void keep_blends(Function& function, const processor& target);

} // namespace falx::lowering::host

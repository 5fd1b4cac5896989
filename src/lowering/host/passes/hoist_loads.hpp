#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Moves a load up to an earlier block that loads a neighbouring field. The vectoriser turns loads of neighbouring
/// fields into vector loads and shuffles in place of gathers, but only within one block.
///
/// No load passes a store. transforms/hoisting.hpp has the other conditions, which it checks.
void hoist_neighbouring_loads(Function& body);

} // namespace falx::lowering::host

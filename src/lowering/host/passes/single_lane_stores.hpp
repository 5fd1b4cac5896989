#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Turns each masked store whose mask is a constant with one lane set into a scalar store.
///
/// This avoids a bug in LLVM 22's x86 code generator. It does the same, but if it has folded a truncation into the
/// store, it writes the whole untruncated element over its neighbours. The pass must follow the optimiser, which makes
/// such masks constant.
void scalarise_single_lane_stores(Function& function);

} // namespace falx::lowering::host

#pragma once

#include "lowering/host/common/launch_assumptions.hpp"

namespace falx::lowering::host {

/// Tells LLVM that all global ids and sizes are below 2^31, if the body cuts a global id to 32 bits on its way to an
/// address. Such an index then cannot wrap, so consecutive work-items have consecutive addresses.
///
/// It records the bound in `assumed`, so that the entry falls back to another version for larger launches. Calls must
/// have been inlined.
void assume_narrow_ids(Function& body, launch_assumptions& assumed);

} // namespace falx::lowering::host

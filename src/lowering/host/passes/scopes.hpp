#pragma once

#include "lowering/host/common/builder.hpp"
#include "lowering/options.hpp"

namespace falx::lowering::host {

/// Turns the atomics that `may_become_plain` into ordinary accesses, and removes such fences. All others get the system
/// scope, which is the only one that a CPU has.
///
/// It must follow the lowering of barriers, whose analysis would assume that no other work-item can change what an
/// ordinary load reads.
void lower_scopes(Function& function, const options& settings);

} // namespace falx::lowering::host

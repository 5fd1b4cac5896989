#pragma once

#include "image/table.hpp"
#include "lowering/host/common/launch_assumptions.hpp"
#include "lowering/host/passes/group_loop.hpp"

namespace falx::lowering::host {

/// Makes the `image::host_function` that the runtime calls. It tests the assumptions, then loops over its share of the
/// launch's work-groups, and calls the body for each gang. The new function has no name yet.
///
/// The body must have been split at its barriers. Its parameters lose their range attributes.
Function* make_entry(const image::kernel& description, const gang_code& code, const launch_assumptions& assumed = {});

} // namespace falx::lowering::host

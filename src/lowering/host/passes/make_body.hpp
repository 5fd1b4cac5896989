#pragma once

#include "lowering/host/common/body.hpp"
#include "lowering/target.hpp"

namespace falx::lowering::host {

/// Moves the kernel's code into a new body, and deletes the kernel's function. Work-item queries become the body's
/// parameters, and local variables get places in the group's local memory. Of the built-ins, only barriers, shuffles
/// and ballots remain.
///
/// It assumes that `confine_local_memory` has run and, from target.hpp, that every work-item built-in is in the
/// kernel's own function and that the arguments never change.
kernel_body make_body(const kernel& source);

} // namespace falx::lowering::host

#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Rewrites `group id * local size` as `global id - local id`. Code ported from CUDA adds the local id to that product,
/// and then simplifies to the global id, so that its groups can be merged and its ids bounded.
///
/// The two are equal at any integer width, because a body's global id has no offset. Calls must have been inlined.
void recover_global_ids(Function& body);

} // namespace falx::lowering::host

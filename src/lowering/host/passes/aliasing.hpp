#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Removes the alias information that holds for one work-item, but not for many that one thread runs in one function.
///
/// Alias scopes always go, because `restrict` says nothing about a neighbour's accesses. Type-based information goes
/// too if the work-items synchronise, because they may then reuse memory with another type. A barrier keeps such
/// accesses in order only until it is lowered.
///
/// It must run after any inlining into the body, and before barriers, shuffles and atomics are lowered.
void drop_work_item_aliasing(Function& body);

} // namespace falx::lowering::host

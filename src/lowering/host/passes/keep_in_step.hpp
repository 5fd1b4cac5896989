#pragma once

#include "lowering/host/common/body.hpp"

namespace falx::lowering::host {

/// Makes the work-items of a sub-group run in step in a scalar body, as the lanes of a vector do, and lowers the
/// collectives of subsets. Returns whether the body now yields, and so needs a turn area (turns.hpp).
///
/// Only shared accesses (common/shared_accesses.hpp) can show the difference. So a work-item yields between two of
/// those that conflict, unless a barrier separates them, and at the end of each iteration of a loop that yields. A call
/// that may write to such memory or poll is inlined first, because only the body can yield.
///
/// A loop that may wait for another work-item yields too, so that the holder of a lock gets its turn. Barriers do not
/// depend on the order of the turns, so the pass takes any control flow. It must come before `lower_exchanges`.
bool keep_in_step(Function& body, const kernel_body& facts);

} // namespace falx::lowering::host

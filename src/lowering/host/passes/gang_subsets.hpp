#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Replaces the collectives of subsets by those of the whole sub-group, in a body that is about to be vectorised. The
/// vectoriser applies those to the active lanes, which include all of a subset's members. They are also its tangle.
///
/// It must follow `why_not_lockstep`, because a subset's collective does not show that all lanes go round a loop
/// together.
void lower_gang_subsets(Function& body);

} // namespace falx::lowering::host

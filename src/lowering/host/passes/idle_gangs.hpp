#pragma once

#include "lowering/host/passes/split_barriers.hpp"

namespace falx::lowering::host {

/// Lets the loop over a row's gangs stop at the first gang that has nothing to do, if the later ones would have nothing
/// either. In the steps of a tree reduction or a scan, and under `if (local id == 0)`, that is most of the group.
///
/// The body sets the byte at `busy_flag` when it has any effect, or takes a branch that a
/// later gang of the row might not. A branch is safe if its condition does not depend on the gang, or in the direction
/// that `id < bound` takes once the ids have passed the bound. A gang that leaves the byte clear has changed no memory,
/// so the later gangs would read the same values, take the same path, and end at the same barrier.
///
/// The body must be vectorised and split. It is left alone unless its barriers are uniform and some branch has such a
/// direction.
void note_busy_gangs(Function& body, barrier_plan& plan);

/// The byte that follows the shared values. The caller of the body provides it, and clears it before each call.
Value* busy_flag(builder& b, Value* shared, const barrier_plan& plan);

} // namespace falx::lowering::host

#pragma once

#include "lowering/host/passes/split_barriers.hpp"
#include "lowering/pipeline.hpp"

namespace falx::lowering::host {

/// Splits a vectorised body at its barriers. It first tries to prove that they are uniform: that all gangs of a group
/// reach the same barriers in the same order. The code between two barriers can then run as a plain loop over the
/// gangs.
///
/// Gangs run one after another, so memory may change from one gang to the next. The proof allows for that:
/// - A branch on a value that all gangs load from one address is uniform only if `free_of_races`. That is so if the
///   scalar body does not poll (analysis/polling.hpp). Ask before vectorising, which makes some atomic loads plain.
/// - A value is kept once for the group only if it depends on no memory but the kernel's arguments. Even a program that
///   is free of races may load what another gang writes, if the optimiser has speculated the load.
barrier_plan lower_gang_barriers(Function& body, bool free_of_races, const options& settings, pass_runner& passes);

} // namespace falx::lowering::host

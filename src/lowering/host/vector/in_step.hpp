#pragma once

#include "lowering/host/resumable.hpp"
#include "lowering/pipeline.hpp"

namespace falx::lowering::host {

/// Makes a vectorised body resumable, with its gangs in step if it can be proved that they all pass the same barriers.
barrier_plan lower_gang_barriers(Function& body, pass_runner& passes);

} // namespace falx::lowering::host

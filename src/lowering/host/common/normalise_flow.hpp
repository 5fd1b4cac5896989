#pragma once

#include "lowering/host/common/builder.hpp"
#include "lowering/pipeline.hpp"

namespace falx::lowering::host {

/// Puts the body's control flow into the form that the vectoriser needs: reducible, with no switches or unreachable
/// blocks, and with loops in loop-simplify and LCSSA form.
///
/// It assumes that `why_not_lockstep` has accepted the body. It must be the last pass before `vectorise`.
void normalise_control_flow(Function& body, pass_runner& passes);

} // namespace falx::lowering::host

#pragma once

#include "checker/kernels/work_group.hpp"

namespace falx::checking {

/// No work-item of the group is ready, and some wait in collectives. This completes a tangle, since no more lanes can
/// join it now. Failing that, it reports a collective that can never be completed, and lets its work-items go on.
void release_stranded(work_group& group);

} // namespace falx::checking

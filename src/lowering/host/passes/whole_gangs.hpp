#pragma once

#include "lowering/host/common/builder.hpp"
#include "lowering/pipeline.hpp"

namespace falx::lowering::host {

/// Replaces the sub-group's size by the gang's width, and folds the tests that depend on it. Loops over a sub-group's
/// strides then have a constant length, and are unrolled so that their shuffles are constant too. Tests of whether the
/// row is a multiple of the width fold as well.
///
/// It assumes a whole layout, in which every lane holds a work-item. The entry checks that at each launch.
void fix_sub_group_size(Function& body, unsigned width, pass_runner& passes);

} // namespace falx::lowering::host

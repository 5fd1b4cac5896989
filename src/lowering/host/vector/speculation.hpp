#pragma once

#include "lowering/host/vector/shapes.hpp"

namespace falx::lowering::host {

/// Whether it is safe to run the block with no active lane, and cheaper than a branch around it. Its instructions must
/// be safe to speculate with any operands. The only loads allowed are uniform ones from memory that is always
/// dereferenceable, and one gather, which its mask guards.
bool may_run_empty(const BasicBlock& block, const shapes& known);

} // namespace falx::lowering::host

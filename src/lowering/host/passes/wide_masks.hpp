#pragma once

#include "lowering/host/common/processor.hpp"

namespace falx::lowering::host {

/// Passes masks between blocks as vectors of 32-bit words, on a processor that has no mask registers. The code
/// generator would otherwise pack each mask into 16-bit lanes at the end of a block, and unpack it in the next.
///
/// Each lane is extended and tested separately, so this is valid for any control flow and for lanes that are poison. It
/// must follow the optimiser, which would undo it.
void pass_masks_as_words(Function& function, const processor& target);

} // namespace falx::lowering::host

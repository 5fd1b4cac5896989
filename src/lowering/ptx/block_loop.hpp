#pragma once

#include "lowering/ptx/listing.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

/// Adds the patch sites with which the runtime can coarsen blocks: it wraps the body in a loop, so that each block does
/// the work of several. A GPU starts under two blocks a nanosecond, which limits a large grid of a short kernel. The
/// sites leave the general code as it is.
///
/// In that loop a thread goes on to the next block's work where it would have exited, and blocks run in another order.
/// So the kernel must have no barrier, no operation on a warp, no local memory, none of the user's PTX, and no way to
/// wait for another block: no fence, no volatile or atomic load, and no atomic update whose result is used. It must
/// also be short, have one exit, and run one work-item a thread.
void mark_block_loop(listing& lines, const llvm::Module& module, unsigned items_per_thread);

} // namespace falx::lowering::ptx

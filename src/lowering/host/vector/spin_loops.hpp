#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Finds the cycles in which a work-item may spin until another acts, as it does for any kind of lock. Such a kernel
/// cannot be vectorised: the lanes of a gang leave a loop together, so the lane that has the lock would never release
/// it.
///
/// A cycle, reducible or not, may wait if leaving it depends on an atomic or volatile read inside it, whether through
/// values, branches or memory. These are known not to wait:
/// - a loop with a small bound, or one with any bound that moves on to other addresses;
/// - a cycle with a barrier or exchange of the whole sub-group, which all lanes go round together;
/// - a compare-and-swap that is tried again only because another work-item changed the value;
/// - a loop that draws its work from a counter which the kernel only ever advances.
///
/// The body's calls must have been inlined.
llvm::SmallPtrSet<const BasicBlock*, 4> headers_of_waiting_cycles(Function& body);

} // namespace falx::lowering::host

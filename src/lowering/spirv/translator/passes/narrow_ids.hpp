#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Tells the driver that global and group ids fit in an `int` if `spirv_switch::usual` is set, for a kernel that
/// narrows an id. A driver for CPUs vectorises consecutive accesses only if it knows that such an index cannot wrap.
/// The runtime checks the launch's size before it sets the switch.
///
/// The assumption is a branch to `unreachable`. No pass of LLVM's may follow, because it would remove that.
void assume_narrow_ids(llvm::Function& entry, unsigned dimensions);

} // namespace falx::lowering::spirv

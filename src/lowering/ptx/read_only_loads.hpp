#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Marks as invariant each plain load of global memory whose value cannot change while the kernel runs, as
/// analysis/global_writes.hpp judges it. Such loads use the read-only cache, and the driver may move them at will.
///
/// It declines if the user's PTX has effects, or if the kernel has too many loads and writes to compare.
void mark_read_only_loads(llvm::Function& entry);

} // namespace falx::lowering::ptx

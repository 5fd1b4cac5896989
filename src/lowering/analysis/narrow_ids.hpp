#pragma once

// Finds out whether a kernel keeps its 64-bit ids in narrower integers, as `int i = item.get_global_id(0)` does. If so,
// it pays to specialise it for launches in which those cannot wrap. The answers are heuristics, and affect only speed.

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Value.h>

namespace falx::lowering {

/// Whether integer arithmetic on one of the ids is truncated, or masked with a constant.
bool any_is_narrowed(llvm::ArrayRef<const llvm::Value*> ids);

/// Whether one of the ids is cut to 32 bits on its way to an address. Such a kernel is not meant for huge launches.
bool any_is_narrowed_into_address(llvm::ArrayRef<const llvm::Value*> ids);

} // namespace falx::lowering

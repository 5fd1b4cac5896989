#pragma once

// The steps that only a checked kernel has. They work on the unsimplified module, after `checked::mark_reads` and
// minimal flattening.

#include <llvm/IR/Module.h>

namespace falx::lowering::neutral {

/// Moves the variables that a hierarchical kernel's work-items share into local memory, where the checker sees races on
/// them. Those are the variables that the user's code captures outside any `parallel_for_work_item`.
void share_group_variables(llvm::Module& module);

/// Inlines all but the largest functions, promotes variables and folds constants. Each access then has its whole call
/// chain, the object that it is derived from, and a constant order and scope.
///
/// Unlike `flatten`, it never adds, merges or drops an access to shared memory.
void inline_for_checking(llvm::Module& module);

} // namespace falx::lowering::neutral

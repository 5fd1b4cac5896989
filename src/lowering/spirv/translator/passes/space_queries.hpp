#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Replaces `is_local` and `is_private`: by a constant if the pointer's address space is known, and otherwise by
/// comparing it with the address of each variable in that space. It must follow `make_entry`.
void resolve_space_queries(llvm::Function& entry);

} // namespace falx::lowering::spirv

#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering::neutral {

/// Adds a block of local memory as target.hpp describes it, and returns a plain pointer to it. A module has at most one
/// `dynamic` block, which is the launch's share.
llvm::Constant* add_local_memory(llvm::Module& module, std::uint64_t bytes, std::uint64_t alignment, bool dynamic);

} // namespace falx::lowering::neutral

#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Tells LLVM that local ids and sizes are at most `image::spirv_largest_group`, which the runtime enforces. It must
/// come before `make_entry`, which replaces those built-ins.
void bound_local_ids(llvm::Function& kernel);

} // namespace falx::lowering::spirv

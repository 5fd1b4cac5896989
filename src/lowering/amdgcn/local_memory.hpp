#pragma once

#include "lowering/amdgcn/common.hpp"

namespace falx::lowering::amdgcn {

/// Aligns each kernel's own local memory for wide accesses, and makes the launch's share HIP's dynamic shared memory.
/// The back end lays them out.
void declare_local_memory(llvm::Module& module);

} // namespace falx::lowering::amdgcn

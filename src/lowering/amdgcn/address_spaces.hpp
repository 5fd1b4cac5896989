#pragma once

#include "lowering/amdgcn/common.hpp"

namespace falx::lowering::amdgcn {

/// Gives the module the GPU's triple and data layout. Each variable of a function moves to the private address space
/// and each constant to the constant one, and is cast back for its users. Arguments that the host's convention passes
/// in memory become plain pointers to a copy, because the GPU's convention would take them for private addresses.
///
/// Every call must be direct, and `find_unsupported` must have found no type that the two layouts treat differently.
void assign_address_spaces(llvm::Module& module, const llvm::DataLayout& layout);

} // namespace falx::lowering::amdgcn

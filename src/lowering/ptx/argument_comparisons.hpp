#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Rewrites each comparison of pointers that may point into the kernel's arguments as a comparison of integers. LLVM
/// 22's back end moves such pointers to another address space, and crashes if one is compared.
void compare_argument_addresses_as_integers(llvm::Function& entry);

} // namespace falx::lowering::ptx

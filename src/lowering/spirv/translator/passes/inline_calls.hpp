#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Inlines the functions that later passes cannot handle as functions. Afterwards only the kernel itself traps, fails
/// an assertion, or uses local memory or a constant that holds pointers. Other functions take and return only legal
/// scalars. Small functions that take pointers are inlined too.
///
/// It refuses a kernel that takes the address of such a function.
void inline_calls(llvm::Function& kernel);

} // namespace falx::lowering::spirv

#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Replaces each constant that holds pointers, which drivers do not take, by a private copy that the kernel fills when
/// it starts. It must follow `inline_calls`.
///
/// The address of a copy is valid only in its own work-item. The pass refuses a kernel that is seen to pass one to
/// another work-item, and one whose copies would be too large.
void copy_pointer_constants(llvm::Function& kernel);

} // namespace falx::lowering::spirv

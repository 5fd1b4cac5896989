#pragma once

// Finds the maths for which GPUs have no instruction, and breaks it down into functions of single floats and doubles.

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace falx::lowering {

using maths_operands = llvm::SmallVector<llvm::Value*, 3>;

/// Emits one function of `float`s or of `double`s. Its name is "rsqrt", or one of c_maths.hpp with C's parameters. The
/// builder has the `afn` flag if the call had it.
using maths_emitter = llvm::function_ref<llvm::Value*(llvm::IRBuilder<>& out, llvm::StringRef name, llvm::Type* result,
                                                      const maths_operands& operands)>;

/// The C name of the function that a call computes, as spelt for `double`. It is empty if the call is not maths, or if
/// GPUs have an instruction for it.
llvm::StringRef library_function_of(const llvm::CallInst& call);

/// Replaces each such call, each `frem` and each `rsqrt` built-in with what `emit` makes. Vectors go lane by lane, and
/// 16-bit numbers through `float`.
void replace_maths(llvm::Module& module, maths_emitter emit);

} // namespace falx::lowering

#pragma once

// Emits calls of libfalx's maths functions (image/host_maths.hpp). Each is named as its `double` form is.

#include "lowering/host/common/processor.hpp"

namespace falx::lowering::host {

/// How many arguments libfalx's function of that name takes; 0 if there is none.
unsigned library_arity(llvm::StringRef name);

/// The arguments are floats or doubles, or vectors of a multiple of 256 bits if the target has those.
Value* call_maths_library(builder& b, const processor& target, llvm::StringRef name, llvm::ArrayRef<Value*> arguments);

/// Emits a test of whether the processor that runs the code has FMA. An x86 processor then has AVX2 as well.
Value* emit_fma_check(builder& b);

} // namespace falx::lowering::host

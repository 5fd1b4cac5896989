#pragma once

#include "lowering/ptx/common.hpp"

namespace falx::lowering::ptx {

/// Emits the body of a sub-group built-in or a barrier, and returns its result. The two callbacks give the work-group's
/// linear size and the work-item's linear position in it, in 32 bits.
///
/// A sub-group is a warp. Every exchange names the whole warp, since SYCL has all of a sub-group reach it together and
/// the GPU does not wait for threads that have ended or never existed.
llvm::Value* lower_collective(builder& out, llvm::CallInst& call, llvm::function_ref<llvm::Value*()> group_size,
                              llvm::function_ref<llvm::Value*()> position);

} // namespace falx::lowering::ptx

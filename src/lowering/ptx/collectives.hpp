#pragma once

#include "image/table.hpp"
#include "lowering/ptx/common.hpp"

namespace falx::lowering::ptx {

/// The largest size of the kernel's sub-groups.
std::uint32_t sub_group_width(const image::kernel& described);

/// Emits the body of a sub-group built-in or a barrier, and returns its result. The two callbacks give the work-group's
/// linear size and the work-item's linear position in it, in 32 bits.
///
/// A sub-group is a warp, or an aligned part of one if `width` is smaller. An exchange names the threads of its own
/// sub-group or subset only, so the parts of a warp may diverge. It names all of those, since SYCL has them reach it
/// together and the GPU does not wait for threads that have ended or never existed.
llvm::Value* lower_collective(builder& out, llvm::CallInst& call, std::uint32_t width,
                              llvm::function_ref<llvm::Value*()> group_size,
                              llvm::function_ref<llvm::Value*()> position);

} // namespace falx::lowering::ptx

#pragma once

// Source that is parsed for PTX may hold inline assembly and NVVM intrinsics. Our passes treat both as opaque: they
// never change such code, and each pass whose premises it could break declines for the whole kernel. LLVM's own passes
// go by the constraints and clobbers that the user declared, as they do for CUDA.

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

enum class user_ptx : std::uint8_t {
  /// Inline assembly, an NVVM intrinsic, or a pointer to one of the GPU's own address spaces other than shared memory.
  anything,
  /// Code that may access memory or synchronise threads in a way that the passes cannot see. That is inline assembly,
  /// whatever its attributes say; any NVVM intrinsic that is not pure arithmetic; and `__nvvm_ldg`.
  effects,
  assembly,
  /// The same shuffle intrinsic that sub-groups are lowered to.
  indexed_shuffles,
};

/// Notes which of those the module holds, and encloses the text of each inline assembly call in the delimiters of
/// marks.hpp. It must run before any pass adds such code of its own.
void mark_user_ptx(llvm::Module& module);

/// Whether `mark_user_ptx` found such code anywhere in the module, which has only one kernel.
bool uses(const llvm::Module& module, user_ptx kind);

} // namespace falx::lowering::ptx

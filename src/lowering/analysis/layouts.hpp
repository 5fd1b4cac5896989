#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering {

// Kernels keep the host's layouts, but a GPU's data layout can differ from the host's for unusual types. For instance,
// x86 aligns an integer of more than 128 bits to 16 bytes, and NVPTX to 32. The module must still have the host's
// layout.

/// Whether the device would give one of the module's structures another size, or its members other offsets.
bool lays_out_differently(const llvm::Module& module, const llvm::DataLayout& device);

/// Whether this instruction indexes an array whose elements would have another size on the device.
bool steps_differently(const llvm::Instruction& one, const llvm::DataLayout& device);

} // namespace falx::lowering

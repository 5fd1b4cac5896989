#pragma once

#include "lowering/amdgcn/common.hpp"

namespace falx::lowering::amdgcn {

/// Gives memory scopes their AMD names, and turns pauses into sleeps.
///
/// USM may be fine-grained or on another device, and a kernel cannot tell. So no operation gets the metadata that rules
/// those out, and the back end uses a loop of compare-and-swap wherever the instruction would be wrong on such memory,
/// or would flush subnormal numbers.
void lower_atomics(llvm::Function& function);

/// Hides the address of each floating-point atomic operation. Where all lanes have the same one, the back end would add
/// up their operands first, and the sum would be rounded as no order of the operations rounds it.
///
/// It must follow LLVM's optimiser, which needs the address to find its address space.
void keep_real_atomics_apart(llvm::Function& function);

} // namespace falx::lowering::amdgcn

#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering::spirv {

/// Turns atomic instructions and fences into calls of SPIR-V's, on integers of 32 or 64 bits. A narrower object is
/// updated by a compare-and-swap of the aligned word that holds it. OpenCL has no atomics on private memory, so those
/// that are known to point there become ordinary accesses.
///
/// It must follow `make_entry`, which gives the address spaces of the parameters.
void lower_atomics(llvm::Module& module);

} // namespace falx::lowering::spirv

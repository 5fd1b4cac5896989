#pragma once

#include "lowering/options.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

/// Spells out the memory orders and scopes of atomic operations. LLVM 22's back end would make every read-modify-write
/// that the GPU has an instruction for relaxed, with the device's scope. Besides:
/// - A sequentially consistent access of the device's scope gets the system's scope.
/// - Additions of floats keep subnormal numbers, except under fast maths.
/// - Atomics on private memory, where the GPU has none, become plain accesses.
///
/// It must be the last pass on IR, since the others cannot see into the assembly that it writes.
void lower_atomics(llvm::Module& module, const options& settings);

} // namespace falx::lowering::ptx

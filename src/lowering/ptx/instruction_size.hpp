#pragma once

#include <llvm/IR/Instruction.h>

namespace falx::lowering::ptx {

/// Estimates how many of the GPU's instructions this one becomes. It is for heuristics only.
std::uint64_t size_of(const llvm::Instruction& instruction);

} // namespace falx::lowering::ptx

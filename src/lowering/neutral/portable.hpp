#pragma once

// What every target can compile. The lists are explicit, because a back end may abort on anything else.

#include <llvm/IR/Instructions.h>

#include <string>

namespace falx::lowering::neutral {

/// Whether the type is or contains `long double` or `__float128`.
bool holds_long_double(const llvm::Type* type);

/// Whether the call is inline assembly or an intrinsic of a target other than the CPU. Only a module that was parsed
/// for that target holds such calls.
bool is_target_code(const llvm::CallBase& call);

/// What the instruction uses that only the CPU has, as a noun phrase; empty if every target can compile it.
std::string host_only_feature(const llvm::Instruction& instruction);

/// What is wrong with calling this intrinsic on any device, to follow a kernel's name; empty if nothing is.
std::string fault_of_intrinsic(const llvm::Function& intrinsic);

} // namespace falx::lowering::neutral

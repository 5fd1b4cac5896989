#pragma once

#include "lowering/amdgcn/common.hpp"

#include <llvm/Target/TargetMachine.h>

namespace falx::lowering::amdgcn {

/// A machine for the optimiser's costs and the data layout.
std::unique_ptr<llvm::TargetMachine> make_amdgcn_machine(image::amdgcn_level level);

/// Returns the module's code object, or why there is none, as a clause that can follow a kernel's name.
///
/// The work is done by Clang and lld in child processes. Only the linker can make a loadable code object, and LLVM's
/// back end aborts on an intrinsic that the processor lacks.
llvm::Expected<std::string> generate(const llvm::Module& module, image::amdgcn_level level, const options& settings);

/// The local memory that the code object declares for a kernel.
std::uint32_t static_local_bytes(llvm::StringRef code_object, llvm::StringRef kernel);

} // namespace falx::lowering::amdgcn

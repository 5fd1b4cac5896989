#pragma once

// Links the bitcode libraries in Falx's resource folder into a module.

#include "lowering/options.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering {

/// Opens a library lazily, and gives it the triple and data layout of `user`.
std::unique_ptr<llvm::Module> open_library(const llvm::Module& user, const options& settings, llvm::StringRef file);

/// Links in the definitions that the module uses. They become internal, and lose their processor attributes.
void link_library(llvm::Module& module, std::unique_ptr<llvm::Module> library);

} // namespace falx::lowering

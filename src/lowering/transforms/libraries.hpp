#pragma once

// The bitcode libraries in Falx's resource folder.

#include "lowering/options.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering {

/// Reads only the declarations, and gives the library the target of `user`.
std::unique_ptr<llvm::Module> open_library(const llvm::Module& user, const options& settings, llvm::StringRef file);

/// Adds what the module needs of the library, as internal functions for no processor in particular.
void link_library(llvm::Module& module, std::unique_ptr<llvm::Module> library);

} // namespace falx::lowering

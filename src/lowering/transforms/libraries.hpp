#pragma once

// Links bitcode libraries into a module.

#include "lowering/options.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering {

/// Opens a library lazily, and gives it the triple and data layout of `user`.
std::unique_ptr<llvm::Module> open_library(const llvm::Module& user, const std::string& path);
/// The same for a file in Falx's resource folder.
inline std::unique_ptr<llvm::Module> open_library(const llvm::Module& user, const options& settings,
                                                  llvm::StringRef file) {
  return open_library(user, settings.resource_directory + '/' + file.str());
}

/// Links in the definitions that the module uses. They become internal, and lose their processor attributes.
void link_library(llvm::Module& module, std::unique_ptr<llvm::Module> library);

} // namespace falx::lowering

#pragma once

// Bitcode is how a module moves from one LLVM context to another.

#include <llvm/IR/Module.h>

#include <memory>
#include <string>

namespace falx::lowering {

std::string to_bitcode(const llvm::Module& module);

/// For bitcode that this build of Falx has just written.
std::unique_ptr<llvm::Module> from_bitcode(llvm::StringRef bitcode, llvm::LLVMContext& context);

} // namespace falx::lowering

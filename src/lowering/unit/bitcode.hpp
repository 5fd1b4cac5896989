#pragma once

// Bitcode is how a module moves from one LLVM context to another.

#include <llvm/IR/Module.h>

#include <memory>
#include <string>

namespace falx::lowering {

std::string to_bitcode(const llvm::Module& module);

/// For bitcode that this build of Falx has just written.
std::unique_ptr<llvm::Module> from_bitcode(llvm::StringRef bitcode, llvm::LLVMContext& context);

/// Reads only the kernels in `slots`, and what they use.
std::unique_ptr<llvm::Module> read_kernels(llvm::StringRef bitcode, llvm::ArrayRef<std::uint32_t> slots,
                                           llvm::LLVMContext& context);

} // namespace falx::lowering

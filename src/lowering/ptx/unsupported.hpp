#pragma once

#include "image/table.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

/// Returns why no NVIDIA GPU could run the kernel with the sizes that its source requires, or an empty string.
std::string find_impossible_request(const image::kernel& described);

/// Returns why the kernel cannot be compiled to PTX, or an empty string. The module must hold that kernel alone, and
/// still have the host's data layout.
std::string find_unsupported(const llvm::Module& module, const image::kernel& described,
                             const llvm::DataLayout& device);

} // namespace falx::lowering::ptx

#pragma once

#include <llvm/IR/Module.h>
#include <memory>

namespace falx::lowering {

/// Copies the kernel, and every function and variable that it reaches, into a new module. Names stay the same, and the
/// original is not changed.
std::unique_ptr<llvm::Module> isolate(llvm::Function& kernel);

} // namespace falx::lowering

#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <vector>

namespace falx::lowering {

/// The functions and variables that a constant reaches, itself included, each function after those that it calls.
std::vector<llvm::GlobalObject*> reached_from(llvm::Constant& root);

/// A new module with the kernel, under the same name, and all that it reaches.
std::unique_ptr<llvm::Module> isolate(llvm::Function& kernel);

} // namespace falx::lowering

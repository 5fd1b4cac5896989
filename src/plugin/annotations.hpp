#pragma once

#include <llvm/IR/Module.h>

#include <vector>

namespace falx::plugin {

struct annotation {
  llvm::Function* function;
  llvm::StringRef name;
  std::vector<llvm::Constant*> arguments;

  std::uint64_t number(std::size_t index) const;
};

/// Removes Falx's annotations from the module, and returns them. One on a local variable counts as its function's.
std::vector<annotation> take_annotations(llvm::Module& module);

} // namespace falx::plugin

#include "lowering/host/common/processor.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering::host {

std::span<const processor> processors_for(const llvm::Module& module) {
  switch (module.getTargetTriple().getArch()) {
  case llvm::Triple::x86_64: return x86_processors();
  case llvm::Triple::aarch64: return aarch64_processors();
  default: llvm::reportFatalUsageError("falx: there is no CPU code for " + llvm::Twine(module.getTargetTriple().str()));
  }
}

void compile_for(Function& function, const processor& target) {
  function.addFnAttr("target-cpu", target.llvm_name);
  function.addFnAttr("target-features", target.llvm_features);
  function.addFnAttr("tune-cpu", "generic");
  if (target.register_bits == 0) return;
  function.addFnAttr("prefer-vector-width", std::to_string(target.register_bits));
  function.addFnAttr("min-legal-vector-width", std::to_string(target.register_bits));
}

} // namespace falx::lowering::host

#include "lowering/host/passes/host_features.hpp"

#include "lowering/target.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::lowering::host {

void restore_host_features(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || !call->hasFnAttr(host_features_mark)) continue;
      const llvm::StringRef own = function.getFnAttribute("target-features").getValueAsString();
      const llvm::StringRef needed = call->getFnAttr(host_features_mark).getValueAsString();
      if (!own.contains(needed)) function.addFnAttr("target-features", (needed + (own.empty() ? "" : ",") + own).str());
    }
}

} // namespace falx::lowering::host

#include "lowering/amdgcn/local_memory.hpp"

namespace falx::lowering::amdgcn {

void declare_local_memory(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != local_address_space) continue;
    const llvm::Align least(variable.isDeclaration() ? image::amdgcn_local_memory_alignment : 16);
    variable.setAlignment(std::max(variable.getAlign().valueOrOne(), least));
  }
}

} // namespace falx::lowering::amdgcn

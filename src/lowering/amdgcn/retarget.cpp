#include "lowering/amdgcn/retarget.hpp"

#include "lowering/builtins.hpp"
#include "lowering/transforms/driver_collectives.hpp"
#include "lowering/transforms/item_arrays.hpp"

#include <llvm/IR/DebugInfo.h>

namespace falx::lowering::amdgcn {

void retarget(llvm::Module& module, image::amdgcn_level level, const options& settings) {
  if (settings.debug_info)
    llvm::stripNonLineTableDebugInfo(module);
  else
    llvm::StripDebugInfo(module);
  if (llvm::NamedMDNode* flags = module.getModuleFlagsMetadata()) flags->eraseFromParent();
  module.addModuleFlag(llvm::Module::Error, "amdhsa_code_object_version", 100 * code_object_version(level));
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);

  for (llvm::Function& function : module) {
    for (const char* name : {"frame-pointer", "denormal-fp-math", "denormal-fp-math-f32"}) function.removeFnAttr(name);
    function.removeFnAttr(llvm::Attribute::UWTable);
    drop_driver_collectives(function);
    shorten_item_arrays(function, image::amdgcn_max_group_size);
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function))
      if (builtin_called(*call) == builtin::is_cpu) replace(*call, llvm::ConstantInt::getFalse(module.getContext()));
  }
}

} // namespace falx::lowering::amdgcn

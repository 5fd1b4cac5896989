#include "lowering/ptx/line_numbers.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>

namespace falx::lowering::ptx {

void keep_line_numbers(llvm::Module& module) {
  llvm::stripNonLineTableDebugInfo(module);
  llvm::DebugInfoFinder found;
  found.processModule(module);
  if (found.compile_unit_count() == 0) return;
  if (llvm::NamedMDNode* units = module.getNamedMetadata("llvm.dbg.cu")) units->eraseFromParent();

  const llvm::DICompileUnit* original = *found.compile_units().begin();
  llvm::DIBuilder debug(module);
  llvm::DICompileUnit* unit = debug.createCompileUnit(original->getSourceLanguage(), original->getFile(), "falx", true,
                                                      "", 0, "", llvm::DICompileUnit::DebugDirectivesOnly);
  for (llvm::DISubprogram* function : found.subprograms())
    if (function->isDistinct()) function->replaceUnit(unit);
  debug.finalize();
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
}

} // namespace falx::lowering::ptx

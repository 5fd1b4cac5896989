#include "lowering/transforms/libraries.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace falx::lowering {

std::unique_ptr<llvm::Module> open_library(const llvm::Module& user, const std::string& path) {
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> library = llvm::getLazyIRFileModule(path, error, user.getContext());
  if (library == nullptr) llvm::reportFatalUsageError("falx: cannot read " + path + ": " + error.getMessage());
  library->setTargetTriple(user.getTargetTriple());
  library->setDataLayout(user.getDataLayout());
  return library;
}

void link_library(llvm::Module& module, std::unique_ptr<llvm::Module> library) {
  llvm::cantFail(library->materializeMetadata());
  while (!library->named_metadata_empty()) library->named_metadata_begin()->eraseFromParent();
  const auto make_internal = [](llvm::Module& joined, const llvm::StringSet<>& added) {
    for (llvm::GlobalObject& object : joined.global_objects()) {
      if (object.isDeclaration() || !added.contains(object.getName())) continue;
      object.setComdat(nullptr);
      object.setVisibility(llvm::GlobalValue::DefaultVisibility);
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
      if (auto* function = llvm::dyn_cast<llvm::Function>(&object))
        for (const char* attribute : {"target-cpu", "tune-cpu", "target-features"}) function->removeFnAttr(attribute);
    }
  };
  const std::string path = library->getModuleIdentifier();
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded, make_internal))
    llvm::reportFatalUsageError("falx: cannot link " + llvm::Twine(path));
}

} // namespace falx::lowering

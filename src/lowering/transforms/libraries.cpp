#include "lowering/transforms/libraries.hpp"

#include "lowering/transforms/newer_bitcode.hpp"
#include "support/llvm_versions.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

namespace falx::lowering {
namespace {

/// A newer LLVM's library often holds nothing new, so it is refused only if it cannot be read whole and verified.
void check_if_newer(llvm::MemoryBufferRef bitcode) {
  const std::optional<unsigned> writer = newer_writer_of(bitcode);
  if (!writer) return;
  llvm::LLVMContext context;
  const auto module = llvm::expectedToOptional(llvm::parseBitcodeFile(bitcode, context));
  if (module && !llvm::verifyModule(**module)) return;
  llvm::reportFatalUsageError(
      llvm::formatv("falx: {0} was built with LLVM {1}, and this Falx's LLVM {2} cannot read it; "
                    "use an older release of that library, or a Falx built with a newer LLVM",
                    bitcode.getBufferIdentifier(), *writer, llvm_versions::major));
}

} // namespace

std::unique_ptr<llvm::Module> open_library(const llvm::Module& user, const std::string& path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) llvm::reportFatalUsageError("falx: cannot read " + llvm::Twine(path) + ": " + file.getError().message());
  check_if_newer(**file);
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> library = llvm::getLazyIRModule(std::move(*file), error, user.getContext());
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

#include "lowering/unit/bitcode.hpp"

#include "lowering/pipeline.hpp"
#include "lowering/target.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>

namespace falx::lowering {

std::string to_bitcode(const llvm::Module& module) {
  llvm::SmallString<0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(module);
  writer.writeStrtab();
  return std::string(bytes);
}

std::unique_ptr<llvm::Module> from_bitcode(llvm::StringRef bitcode, llvm::LLVMContext& context) {
  auto module = llvm::parseBitcodeFile({bitcode, "falx"}, context);
  if (!module) llvm::reportFatalInternalError(module.takeError());
  return std::move(*module);
}

std::unique_ptr<llvm::Module> read_kernels(llvm::StringRef bitcode, llvm::ArrayRef<std::uint32_t> slots,
                                           llvm::LLVMContext& context) {
  auto module = llvm::cantFail(llvm::getLazyBitcodeModule({bitcode, "falx"}, context));
  std::vector<llvm::Function*> unread;
  for (const kernel& each : kernels_of(*module))
    if (!llvm::is_contained(slots, each.description.slot)) unread.push_back(each.function);
  // The reader refers to each function until it has finished.
  for (llvm::Function* function : unread) function->deleteBody();
  llvm::cantFail(module->materializeAll());
  for (llvm::Function* function : unread) function->eraseFromParent();
  if (!unread.empty()) pass_runner(nullptr).run(*module, "globaldce");
  return module;
}

} // namespace falx::lowering

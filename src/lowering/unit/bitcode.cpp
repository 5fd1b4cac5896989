#include "lowering/unit/bitcode.hpp"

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

} // namespace falx::lowering

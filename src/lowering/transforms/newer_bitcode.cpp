#include "lowering/transforms/newer_bitcode.hpp"

#include "support/llvm_versions.hpp"

#include <llvm/Bitcode/BitcodeReader.h>

namespace falx::lowering {

std::optional<unsigned> newer_writer_of(llvm::MemoryBufferRef bitcode) {
  const std::string producer = llvm::expectedToOptional(llvm::getBitcodeProducerString(bitcode)).value_or("");
  llvm::StringRef version = producer;
  unsigned major = 0;
  if (!version.consume_front("LLVM") || version.consumeInteger(10, major) || major <= llvm_versions::major)
    return std::nullopt;
  return major;
}

} // namespace falx::lowering

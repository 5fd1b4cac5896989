#include "lowering/scratch_file.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/MemoryBuffer.h>

namespace falx::lowering {

llvm::Error scratch_file::create(llvm::StringRef suffix) {
  if (const auto error = llvm::sys::fs::createTemporaryFile("falx", suffix, m_path))
    return llvm::createStringError("no temporary file could be made: " + error.message());
  m_remover.setFile(m_path);
  return llvm::Error::success();
}

llvm::Error scratch_file::write(llvm::function_ref<void(llvm::raw_ostream&)> contents) const {
  std::error_code error;
  llvm::raw_fd_ostream out(m_path, error);
  if (!error) contents(out);
  if (!error) out.close();
  if (out.has_error()) error = out.error();
  out.clear_error();
  if (error) return llvm::createStringError("a temporary file could not be written: " + error.message());
  return llvm::Error::success();
}

llvm::Error scratch_file::write_bitcode(const llvm::Module& module) const {
  return write([&](llvm::raw_ostream& out) { llvm::WriteBitcodeToFile(module, out); });
}

std::string scratch_file::take() const {
  std::string text;
  if (const auto buffer = llvm::MemoryBuffer::getFile(m_path)) text = (*buffer)->getBuffer();
  llvm::sys::fs::remove(m_path);
  return text;
}

} // namespace falx::lowering

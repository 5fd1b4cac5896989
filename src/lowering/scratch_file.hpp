#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileUtilities.h>

namespace falx::lowering {

/// A temporary file that lasts as long as this object does, for talking to a child process.
class scratch_file {
public:
  llvm::Error create(llvm::StringRef suffix);
  llvm::StringRef path() const { return m_path; }

  llvm::Error write(llvm::function_ref<void(llvm::raw_ostream&)> contents) const;
  llvm::Error write_bitcode(const llvm::Module& module) const;
  /// Returns the file's contents, and deletes it.
  std::string take() const;

private:
  llvm::SmallString<128> m_path;
  llvm::FileRemover m_remover;
};

} // namespace falx::lowering

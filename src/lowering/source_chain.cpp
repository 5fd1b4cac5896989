#include "lowering/source_chain.hpp"

#include "support/library_files.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>
#include <llvm/Support/Path.h>

namespace falx::lowering {
namespace {

/// Restores an absolute path, from which Clang removes the folders that it shares with the working directory.
std::string path_of(const llvm::DILocation& place) {
  const llvm::DICompileUnit* unit = place.getScope()->getSubprogram()->getUnit();
  llvm::SmallString<128> path;
  if (unit != nullptr && place.getDirectory() != unit->getDirectory() &&
      llvm::sys::path::is_relative(place.getFilename()))
    path = place.getDirectory();
  llvm::sys::path::append(path, place.getFilename());
  return std::string(path);
}

} // namespace

bool source_frame::is_library() const { return support::is_library_file(file); }

std::vector<source_frame> source_chain(const llvm::Instruction& instruction) {
  std::vector<source_frame> chain;
  for (const llvm::DILocation* at = instruction.getDebugLoc().get(); at != nullptr; at = at->getInlinedAt()) {
    const llvm::DISubprogram* function = at->getScope()->getSubprogram();
    // Line 0 is an instruction merged from several lines.
    const unsigned line = at->getLine() != 0 ? at->getLine() : function->getLine();
    chain.push_back({function->getName().str(), path_of(*at), line, at->getColumn()});
  }
  return chain;
}

} // namespace falx::lowering

#pragma once

#include <string>
#include <vector>

namespace llvm {
class Instruction;
}

namespace falx::lowering {

struct source_frame {
  std::string function;
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  /// Whether the file is a header of Falx or of the system.
  bool is_library() const;
};

/// An instruction's source location and those of the inlined calls around it, innermost first. It is empty if unknown.
std::vector<source_frame> source_chain(const llvm::Instruction& instruction);

} // namespace falx::lowering

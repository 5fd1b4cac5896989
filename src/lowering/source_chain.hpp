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

  /// In a header of Falx or of the system.
  bool is_library() const;
};

/// Where an instruction came from, and the calls inlined on the way to it: innermost first. Empty if unknown.
std::vector<source_frame> source_chain(const llvm::Instruction& instruction);

} // namespace falx::lowering

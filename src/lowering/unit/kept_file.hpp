#pragma once

// What an object file keeps in `image::bitcode_section` when its device code crosses files.
//
// Each file's record is one line of JSON, followed by the bitcode of its modules. Object files of earlier releases must
// still link, so fields may be added but not changed.

#include "lowering/unit/compile.hpp"

namespace falx::lowering {

struct kept_file {
  std::string addresses; ///< The symbol of the unit's array.
  std::uint64_t address_count = 0;
  std::vector<std::string> settings;
  std::vector<std::uint64_t> unfinished; ///< The slots of the kernels that wait for other files.
  /// There is at least one. Their parses' conditions are stored, and their variants are not.
  std::vector<source_module> modules;
};

std::string encode(const kept_file& file);

/// Reads a linked program's whole section. One that is damaged, or that a newer LLVM wrote, ends the program with a
/// message.
std::vector<kept_file> decode_kept_files(llvm::StringRef section);

} // namespace falx::lowering

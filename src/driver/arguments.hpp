#pragma once

// Splits a command line into flags and inputs with llvm::opt. Flags come from two tables: falx++'s own (flags.td), and
// the one that Clang itself uses, so that both programs agree on aliases and on which flags take a value.

#include <llvm/Option/OptTable.h>
#include <llvm/Option/Option.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace falx::driver {

namespace own_flags {
enum id : unsigned {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "driver/flags.inc"
#undef OPTION
};
} // namespace own_flags

/// One flag with its values, or one input file.
struct argument {
  /// The option after aliases are resolved. Its id is an own_flags::id if `is_own`, and else one of Clang's.
  llvm::opt::Option option;
  bool is_own;
  std::vector<std::string> values;
  /// The part of the command line that it came from, as the user typed it.
  std::span<const std::string> words;
};

/// The result refers to `words`. Throws usage_error if the last flag lacks its value.
std::vector<argument> parse_arguments(std::span<const std::string> words);

/// The list of GPU architectures that `word` gives, if it is `--offload-arch=` or an alias of that flag.
std::optional<std::string> parse_architecture(const std::string& word);

} // namespace falx::driver

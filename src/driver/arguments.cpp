#include "driver/arguments.hpp"

#include "driver/targets.hpp"
#include "support/llvm_versions.hpp"

#include <llvm/Option/ArgList.h>

#include FALX_CLANG_OPTIONS_HEADER

namespace falx::driver {
namespace {

// The generated table uses these names without a namespace.
using namespace own_flags;
using llvm::opt::DefaultVis;
constexpr unsigned Internal = DefaultVis << 1;

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "driver/flags.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr llvm::opt::OptTable::Info own_options[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "driver/flags.inc"
#undef OPTION
};

struct own_table : llvm::opt::GenericOptTable {
  own_table() : GenericOptTable(OptionStrTable, OptionPrefixesTable, own_options) {}
};

/// Parses the argument at `index`, and advances `index` past it. Returns null if a flag lacks its value. The visibility
/// leaves out flags.td's internal options, and the ones that Clang has only for clang-cl, Flang and -cc1.
std::unique_ptr<llvm::opt::Arg> parse_one(bool own, const llvm::opt::ArgList& list, unsigned& index) {
  static const own_table ours;
  const llvm::opt::OptTable& table = own ? ours : llvm_versions::clang_driver::getDriverOptTable();
  return table.ParseOneArg(list, index, llvm::opt::Visibility(DefaultVis));
}

} // namespace

std::vector<argument> parse_arguments(std::span<const std::string> words) {
  std::vector<const char*> pointers;
  for (const std::string& word : words) pointers.push_back(word.c_str());
  const llvm::opt::InputArgList list(pointers.data(), pointers.data() + pointers.size());

  std::vector<argument> arguments;
  for (unsigned first = 0, next = 0; first < words.size(); first = next) {
    auto parsed = parse_one(true, list, next);
    const bool is_own =
        !parsed || !(parsed->getOption().matches(OPT_UNKNOWN) || parsed->getOption().matches(OPT_INPUT));
    if (!is_own) {
      next = first;
      parsed = parse_one(false, list, next);
    }
    if (!parsed) throw usage_error(words[first] + " needs a value after it");
    const auto& values = parsed->getValues();
    arguments.push_back(
        {parsed->getOption(), is_own, {values.begin(), values.end()}, words.subspan(first, next - first)});
  }
  return arguments;
}

std::optional<std::string> parse_architecture(const std::string& word) {
  const char* const pointer = word.c_str();
  const llvm::opt::InputArgList list(&pointer, &pointer + 1);
  unsigned index = 0;
  const auto parsed = parse_one(true, list, index);
  if (!parsed || !parsed->getOption().matches(OPT_architecture)) return std::nullopt;
  return parsed->getValue();
}

} // namespace falx::driver

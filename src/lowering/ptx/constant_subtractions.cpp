#include "lowering/ptx/constant_subtractions.hpp"

#include "lowering/ptx/instructions.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::lowering::ptx {
namespace {

bool has_launch_constant(const ptx_line& line) {
  return line.site && line.site->kind == image::patch_kind::launch_constant;
}

/// The registers that a minimum, a maximum or a selection takes, directly or through copies and conversions.
llvm::StringSet<> find_compared(const listing& lines) {
  llvm::StringSet<> compared;
  for (const function_body& function : read_functions(lines))
    for (const instruction& each : llvm::reverse(function.instructions)) {
      const bool copies = (each.name() == "mov" || each.name() == "cvt") && each.results.size() == 1;
      if (copies ? compared.contains(each.results[0]) : llvm::is_contained({"min", "max", "selp"}, each.name()))
        compared.insert_range(each.sources);
    }
  return compared;
}

/// Writes `a + b` as `~(~a - b)`, and `a - b` as `~(~a + b)`. Other instructions stay as they are.
void complement_twice(ptx_line& line, llvm::ArrayRef<llvm::StringRef> words) {
  llvm::StringRef bits = words[0];
  const char* const inverse = bits.consume_front("add.s") ? "sub" : bits.consume_front("sub.s") ? "add" : nullptr;
  if (inverse == nullptr || words.size() != 4) return;
  line.text = llvm::formatv("\t{{ .reg .b{0} %sum; not.b{0} %sum, {2}; {4}.s{0} %sum, %sum, {3}; not.b{0} {1}, %sum; }",
                            bits, words[1], words[2], words[3], inverse)
                  .str();
}

/// `constants` holds the registers of the earlier lines that depend on launch constants alone. This adds to it.
void respell(ptx_line& line, llvm::StringSet<>& constants, const llvm::StringSet<>& compared) {
  if (line.site && line.site->kind == image::patch_kind::stable_argument) constants.insert(line.site->destination);
  llvm::SmallVector<llvm::StringRef, 8> words;
  llvm::SplitString(line.text, words, " \t,;");
  if (words.size() < 3 || !is_register(words[1])) return;
  const auto sources = llvm::ArrayRef(words).drop_front(2);
  const auto is_constant = [&](llvm::StringRef word) { return constants.contains(word); };
  const auto varies = [&](llvm::StringRef word) { return is_register(word) && !is_constant(word); };
  if (has_launch_constant(line) || (llvm::any_of(sources, is_constant) && llvm::none_of(sources, varies))) {
    constants.insert(words[1]);
    if (compared.contains(words[1])) complement_twice(line, words);
    return;
  }
  llvm::StringRef bits = words[0];
  if (!bits.consume_front("sub.s") || sources.size() != 2 || !is_constant(sources[0]) || !varies(sources[1])) return;
  line.text =
      llvm::formatv("\t{{ .reg .b{0} %sum; not.b{0} %sum, {3}; add.s{0} %sum, %sum, {2}; add.s{0} {1}, %sum, 1; }",
                    bits, words[1], sources[0], sources[1])
          .str();
}

bool names_any(llvm::StringRef text, const llvm::StringSet<>& registers) {
  return llvm::any_of(registers_in(text), [&](llvm::StringRef name) { return registers.contains(name); });
}

} // namespace

void respell_constant_subtractions(listing& lines) {
  llvm::StringSet<> constants;
  const llvm::StringSet<> compared = find_compared(lines);
  bool reaches_users_text = false;
  for (ptx_line& line : lines)
    if (line.is_users)
      reaches_users_text |= names_any(line.text, constants);
    else
      respell(line, constants, compared);
  if (!reaches_users_text) return;
  for (ptx_line& line : lines)
    if (has_launch_constant(line)) line.site.reset();
}

} // namespace falx::lowering::ptx

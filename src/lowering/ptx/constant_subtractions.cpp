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

/// The registers that only ever hold one literal, as the 1 of `1 << n` does.
llvm::StringSet<> find_literals(const function_body& function) {
  llvm::StringSet<> written;
  llvm::StringSet<> literals;
  for (const instruction& each : function.instructions)
    for (const llvm::StringRef result : each.results) {
      const bool is_first = written.insert(result).second;
      if (is_first && each.name() == "mov" && llvm::none_of(each.sources, is_register))
        literals.insert(result);
      else
        literals.erase(result);
    }
  return literals;
}

/// The registers that are computed from launch constants and stable arguments, with nothing else but literals.
llvm::StringSet<> find_constants(const listing& lines, llvm::ArrayRef<function_body> functions) {
  llvm::StringSet<> constants;
  for (const ptx_line& line : lines)
    if (line.site && line.site->kind == image::patch_kind::stable_argument) constants.insert(line.site->destination);
  for (const function_body& function : functions) {
    const llvm::StringSet<> literals = find_literals(function);
    const auto is_constant = [&](llvm::StringRef word) { return constants.contains(word); };
    const auto varies = [&](llvm::StringRef word) {
      return is_register(word) && !is_constant(word) && !literals.contains(word);
    };
    // A block may be written before the one that computes its operands.
    for (std::size_t before = -1; std::exchange(before, constants.size()) != constants.size();)
      for (const instruction& each : function.instructions)
        if (has_launch_constant(lines[each.line]) ||
            (each.base.empty() && llvm::any_of(each.sources, is_constant) && llvm::none_of(each.sources, varies)))
          constants.insert_range(llvm::make_filter_range(each.results, is_register));
  }
  return constants;
}

/// The registers that a minimum, a maximum or a selection takes, directly or through copies and conversions.
llvm::StringSet<> find_compared(llvm::ArrayRef<function_body> functions) {
  llvm::StringSet<> compared;
  for (const function_body& function : functions)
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
  if (inverse == nullptr) return;
  line.text = llvm::formatv("\t{{ .reg .b{0} %sum; not.b{0} %sum, {2}; {4}.s{0} %sum, %sum, {3}; not.b{0} {1}, %sum; }",
                            bits, words[1], words[2], words[3], inverse)
                  .str();
}

void respell(ptx_line& line, const llvm::StringSet<>& constants, const llvm::StringSet<>& compared) {
  llvm::SmallVector<llvm::StringRef, 8> words;
  llvm::SplitString(line.text, words, " \t,;");
  if (words.size() != 4) return;
  if (constants.contains(words[1])) {
    if (compared.contains(words[1])) complement_twice(line, words);
    return;
  }
  llvm::StringRef bits = words[0];
  if (!bits.consume_front("sub.s") || !constants.contains(words[2])) return;
  line.text =
      llvm::formatv("\t{{ .reg .b{0} %sum; not.b{0} %sum, {3}; add.s{0} %sum, %sum, {2}; add.s{0} {1}, %sum, 1; }",
                    bits, words[1], words[2], words[3])
          .str();
}

bool names_any(llvm::StringRef text, const llvm::StringSet<>& registers) {
  return llvm::any_of(registers_in(text), [&](llvm::StringRef name) { return registers.contains(name); });
}

} // namespace

void respell_constant_subtractions(listing& lines) {
  const std::vector<function_body> functions = read_functions(lines);
  const llvm::StringSet<> constants = find_constants(lines, functions);
  const llvm::StringSet<> compared = find_compared(functions);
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

#include "lowering/ptx/block_loop.hpp"

#include "lowering/ptx/instructions.hpp"
#include "lowering/ptx/user_ptx.hpp"

#include <llvm/ADT/StringMap.h>

namespace falx::lowering::ptx {
namespace {

using image::patch_kind;

/// In instructions. A longer kernel is seldom limited by the start of its blocks, and takes long to compile again.
constexpr std::size_t longest_kernel = 512;

constexpr llvm::StringLiteral start_placeholder = "// falx-block";
constexpr llvm::StringLiteral block_index = "%ctaid.x";
constexpr llvm::StringLiteral exit_statement = "ret;";

/// The parts of instructions and declarations by which threads meet. No symbol can hold one, since each has a dot.
constexpr llvm::StringLiteral signs_of_cooperation[] = {".sync",  "bar.",      "barrier.", "activemask.", ".shared",
                                                        "fence.", ".volatile", ".acquire", ".acq_rel",    "ld.relaxed"};

bool cooperates(const ptx_line& line) {
  return llvm::any_of(signs_of_cooperation,
                      [&](llvm::StringRef sign) { return llvm::StringRef(line.text).contains(sign); });
}

bool uses_atomic_result(const listing& lines, const function_body& function) {
  llvm::StringMap<unsigned> mentions;
  for (const instruction& each : function.instructions)
    for (const llvm::StringRef name : registers_in(lines[each.line].text)) ++mentions[name];
  return llvm::any_of(function.instructions, [&](const instruction& each) {
    if (!llvm::StringRef(lines[each.line].text).contains("atom.")) return false;
    return each.opcode.empty() || llvm::any_of(each.results, [&](llvm::StringRef name) { return mentions[name] > 1; });
  });
}

std::vector<std::size_t> lines_holding(llvm::StringRef text, const listing& lines, const function_body& function) {
  std::vector<std::size_t> found;
  for (const instruction& each : function.instructions)
    if (llvm::StringRef(lines[each.line].text).contains(text)) found.push_back(each.line);
  return found;
}

/// Whether the line has no site yet, and holds the text only once.
bool takes_site(const ptx_line& line, llvm::StringRef text) {
  return !line.site && llvm::StringRef(line.text).count(text) == 1;
}

} // namespace

void mark_block_loop(listing& lines, const llvm::Module& module, unsigned items_per_thread) {
  if (items_per_thread != 1 || uses(module, user_ptx::anything) || llvm::any_of(lines, cooperates)) return;
  const std::vector<function_body> functions = read_functions(lines);
  const auto is_obstacle = [&](const function_body& each) {
    return uses_atomic_result(lines, each) || (!each.is_entry && !lines_holding(block_index, lines, each).empty());
  };
  const function_body& entry = entry_of(functions);
  if (entry.instructions.size() > longest_kernel || llvm::any_of(functions, is_obstacle)) return;

  const std::vector<std::size_t> reads = lines_holding(block_index, lines, entry);
  const std::vector<std::size_t> exits = lines_holding(exit_statement, lines, entry);
  if (reads.empty() || !llvm::all_of(reads, [&](std::size_t each) { return takes_site(lines[each], block_index); }) ||
      exits.size() != 1 || llvm::StringRef(lines[exits[0]].text).trim() != exit_statement)
    return;
  for (const std::size_t each : reads) lines[each].add_site(patch_kind::block_index, block_index);
  lines[exits[0]].add_site(patch_kind::block_end, exit_statement);
  const std::size_t opening = lines_holding("{", lines, entry).front();
  lines.insert(lines.begin() + opening + 1, {"\t" + start_placeholder.str()})
      ->add_site(patch_kind::block_start, start_placeholder);
}

} // namespace falx::lowering::ptx

#include "lowering/ptx/instructions.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSwitch.h>

namespace falx::lowering::ptx {
namespace {

void split_operands(llvm::StringRef text, llvm::SmallVectorImpl<llvm::StringRef>& words) {
  llvm::SplitString(text, words, " \t,{}|!");
}

/// Reads a statement such as `@%p1 ld.global.v2.b32 {%r1, %r2}, [%rd1+8];`. Returns nothing for any other kind.
std::optional<instruction> read_plain(llvm::StringRef text) {
  if (!text.consume_back(";") || text.find_first_of(";(") != llvm::StringRef::npos) return {};
  instruction read;
  read.is_guarded = text.starts_with("@");
  if (read.is_guarded) text = text.drop_until(llvm::isSpace).ltrim();
  if (text.empty() || !llvm::isAlpha(text.front())) return {};
  read.opcode = text.take_until(llvm::isSpace);
  text = text.drop_front(read.opcode.size()).ltrim();

  const std::size_t first_end = text.find_first_of(text.starts_with("{") ? "}" : ",[");
  if (text.starts_with("{") || is_register(text)) {
    split_operands(text.take_front(first_end), read.results);
    text = text.substr(first_end);
  }
  const auto [before, bracketed] = text.split('[');
  const auto [address, after] = bracketed.split(']');
  split_operands(before, read.sources);
  split_operands(after, read.sources);
  const auto [base, offset] = address.split('+');
  read.base = base;
  if (!offset.empty() && offset.getAsInteger(10, read.offset)) return {};
  return read;
}

/// Gives each branch its target, and marks the instructions in loops.
void link_branches(std::vector<instruction>& code, const llvm::StringMap<std::size_t>& labels) {
  std::size_t loop_start = code.size();
  for (std::size_t i = code.size(); i-- > 0;) {
    instruction& each = code[i];
    const auto label = each.name() == "bra" && !each.sources.empty() ? labels.find(each.sources[0]) : labels.end();
    if (label != labels.end() && label->second < code.size()) each.target = label->second;
    loop_start = std::min(loop_start, each.target.value_or(loop_start));
    each.is_in_loop = loop_start <= i;
  }
}

} // namespace

bool instruction::has(llvm::StringRef modifier) const { return llvm::is_contained(llvm::split(opcode, '.'), modifier); }

std::vector<function_body> read_functions(const listing& lines) {
  std::vector<function_body> functions(1);
  llvm::StringMap<std::size_t> labels;
  for (const auto [number, line] : llvm::enumerate(lines)) {
    std::vector<instruction>& code = functions.back().instructions;
    const llvm::StringRef text = llvm::StringRef(line.text).split("//").first.trim();
    if (line.is_users) {
      code.push_back({.line = number, .results = registers_in(line.text)});
    } else if (text.starts_with(".") && (text.contains(".func ") || text.contains(".entry "))) {
      link_branches(code, std::exchange(labels, {}));
      functions.push_back({text.contains(".entry ")});
    } else if (text.ends_with(":")) {
      labels[text.drop_back()] = code.size();
    } else if (!text.empty() && !text.starts_with(".")) {
      std::optional<instruction> plain = read_plain(text);
      code.push_back(plain ? std::move(*plain) : instruction{.results = registers_in(text)});
      code.back().line = number;
    }
  }
  link_branches(functions.back().instructions, labels);
  return functions;
}

const function_body& entry_of(const std::vector<function_body>& functions) {
  return *llvm::find_if(functions, [](const function_body& each) { return each.is_entry; });
}

llvm::SmallVector<llvm::StringRef, 2> registers_in(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef, 2> names;
  for (std::size_t at = text.find('%'); at != llvm::StringRef::npos; at = text.find('%', at + 1))
    names.push_back(text.substr(at, 1 + text.substr(at + 1).take_while(llvm::isAlnum).size()));
  return names;
}

unsigned register_bits(llvm::StringRef operand) {
  return llvm::StringSwitch<unsigned>(operand.rtrim("0123456789"))
      .Case("%rs", 16)
      .Case("%r", 32)
      .Case("%rd", 64)
      .Default(0);
}

unsigned type_bits(llvm::StringRef type) {
  unsigned bits = 0;
  return type.drop_while(llvm::isAlpha).getAsInteger(10, bits) ? 0 : bits;
}

} // namespace falx::lowering::ptx

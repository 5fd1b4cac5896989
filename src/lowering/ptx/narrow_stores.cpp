#include "lowering/ptx/narrow_stores.hpp"

#include "lowering/ptx/instructions.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::lowering::ptx {
namespace {

/// Rewrites a line such as `st.global.v2.b8 [%rd1+4], {%rs1, 7};` to convert each operand that is too wide.
std::string truncate_operands(llvm::StringRef line) {
  const auto [place, rest] = line.split("], ");
  const llvm::StringRef instruction = place.ltrim().take_until(llvm::isSpace);
  unsigned stored_bits = 0;
  if (instruction.rsplit('.').second.drop_front().getAsInteger(10, stored_bits) || rest.empty())
    llvm::reportFatalInternalError("falx: cannot read this store in PTX: " + line);
  if (stored_bits >= 64) return line.str();

  std::string conversions;
  llvm::SmallVector<std::string> operands;
  for (const llvm::StringRef operand : llvm::split(rest.split(';').first.trim("{}"), ", ")) {
    std::string& source = operands.emplace_back(operand);
    const unsigned bits = register_bits(operand);
    if (bits == 0 && is_register(operand))
      llvm::reportFatalInternalError("falx: PTX stores a register of unknown width, " + operand);
    if (bits <= stored_bits) continue;
    source = "%narrow" + std::to_string(operands.size());
    conversions += llvm::formatv(".reg .b{0} {1}; cvt.u{0}.u{2} {1}, {3}; ", stored_bits, source, bits, operand);
  }
  if (conversions.empty()) return line.str();
  const std::string data = operands.size() == 1 ? operands.front() : '{' + llvm::join(operands, ", ") + '}';
  return "\t{ " + conversions + place.ltrim().str() + "], " + data + "; }";
}

} // namespace

void truncate_before_stores(listing& lines) {
  for (ptx_line& line : lines)
    if (!line.is_users && llvm::StringRef(line.text).ltrim().starts_with("st."))
      line.text = truncate_operands(line.text);
}

} // namespace falx::lowering::ptx

#include "lowering/ptx/pinned_results.hpp"

#include "lowering/ptx/instructions.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::lowering::ptx {
namespace {

bool is_approximate(const instruction& each) { return each.has("approx") || each.has("full"); }

/// Finds the registers that the driver might know, if it knew the arguments and the sizes, and unrolled every loop.
class foldable_registers {
public:
  explicit foldable_registers(const std::vector<instruction>& code) : m_after_foldable_store(code.size() + 1) {
    for (const instruction& each : code) m_defined.insert_range(each.results);
    while (sweep(code)) {
    }
  }

  /// Literals are known, and special registers may be.
  bool contains(llvm::StringRef operand) const { return !m_defined.contains(operand) || m_foldable.contains(operand); }

private:
  /// Returns whether it learnt anything.
  bool sweep(const std::vector<instruction>& code) {
    bool changed = false;
    for (const auto [i, each] : llvm::enumerate(code)) {
      if (gives_foldable(each, m_after_foldable_store[i]))
        for (const llvm::StringRef result : each.results) changed |= m_foldable.insert(result).second;
      const bool is_barrier = each.name() == "bar" || each.name() == "barrier";
      if (!stores_foldable(each) && (!m_after_foldable_store[i] || is_barrier)) continue;
      m_after_foldable_store[i + 1] = true;
      if (!each.target || m_after_foldable_store[*each.target]) continue;
      m_after_foldable_store[*each.target] = changed = true;
    }
    return changed;
  }

  bool stores_foldable(const instruction& each) const {
    return each.name() == "st" && !each.has("param") && !each.has("local") &&
           llvm::any_of(each.sources, [this](llvm::StringRef data) { return contains(data); });
  }

  bool gives_foldable(const instruction& each, bool after_foldable_store) const {
    if (each.opcode.empty() || each.has("param") || each.has("local")) return true;
    // The driver may pass a stored value straight to a later load, but not across a barrier.
    if (!each.base.empty()) return each.name() == "ld" && !each.has("nc") && after_foldable_store;
    if (is_approximate(each)) return false;
    if (each.name() == "shfl") return contains(each.sources.front());
    const auto known = [this](llvm::StringRef operand) { return contains(operand); };
    if (llvm::all_of(each.sources, known)) return true;
    if (each.is_floating_point() && each.name() != "selp") return false;
    // One operand can decide an integer result, as a zero does for a product. LLVM has seen to it that no literal does.
    return llvm::any_of(each.sources, [&](llvm::StringRef operand) { return is_register(operand) && known(operand); });
  }

  llvm::StringSet<> m_defined;
  llvm::StringSet<> m_foldable;
  std::vector<bool> m_after_foldable_store; ///< By instruction.
};

/// PTX that copies the operand to `name`, through an operation that the driver cannot see to be idle. No launch has
/// 2^31 bytes of local memory. Approximations of a double read only its upper half.
std::string hidden_copy(llvm::StringRef operand, llvm::StringRef name) {
  const unsigned bits = register_bits(operand);
  const char* const widen = bits == 64 ? "mov.b64 {1}, {{%zero, %zero}; " : "cvt.u{0}.u32 {1}, %zero; ";
  return llvm::formatv(false, (std::string(".reg .b{0} {1}; ") + widen + "xor.b{0} {1}, {1}, {2}; ").c_str(), bits,
                       name, operand);
}

/// Returns the line with its foldable operands hidden, or nothing if it has none.
std::optional<std::string> hide_operands(const instruction& each, const foldable_registers& foldable) {
  std::string copies;
  std::string operands;
  for (const auto [position, operand] : llvm::enumerate(each.sources)) {
    const bool hides = register_bits(operand) != 0 && foldable.contains(operand);
    const std::string name = hides ? "%hidden" + std::to_string(position) : operand.str();
    if (hides) copies += hidden_copy(operand, name);
    operands += ", " + name;
  }
  if (copies.empty()) return {};
  return llvm::formatv(
      "\t{{ .reg .b32 %zero; mov.u32 %zero, %dynamic_smem_size; shr.u32 %zero, %zero, 31; {0}{1} {2}{3}; }", copies,
      each.opcode, each.results.front(), operands);
}

} // namespace

void pin_rounding(listing& lines) {
  for (ptx_line& line : lines) {
    const llvm::StringRef text = llvm::StringRef(line.text).ltrim();
    const llvm::StringRef name = text.take_front(4);
    if (line.is_users || (name != "add." && name != "sub." && name != "mul.")) continue;
    // The mode would come first, before `ftz` or the type.
    const llvm::StringRef rest = text.drop_front(name.size());
    if (rest.starts_with("f") || rest.starts_with("bf")) line.text.insert(line.text.size() - rest.size(), "rn.");
  }
}

void hide_approximated_operands(listing& lines) {
  for (const function_body& function : read_functions(lines)) {
    if (llvm::none_of(function.instructions, is_approximate)) continue;
    const foldable_registers foldable(function.instructions);
    for (const instruction& each : function.instructions) {
      if (!is_approximate(each) || each.is_guarded || each.results.size() != 1) continue;
      if (std::optional<std::string> text = hide_operands(each, foldable)) lines[each.line].text = std::move(*text);
    }
  }
}

} // namespace falx::lowering::ptx

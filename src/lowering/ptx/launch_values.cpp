#include "lowering/ptx/launch_values.hpp"

#include "image/ptx_abi.hpp"

namespace falx::lowering::ptx {
namespace {

using operation = image::formula_step::operation;

/// In operands. One that is used twice counts twice.
constexpr std::size_t longest_formula = 48;

/// An integer instruction that is one step of a formula.
struct simple_operation {
  llvm::StringLiteral opcode; ///< Without the type.
  operation if_unsigned;
  operation if_signed;
  /// The result's low bits depend on more than those of the first operand.
  bool extends;
};

constexpr simple_operation simple_operations[] = {
    {"add", operation::add, operation::add, false},
    {"sub", operation::subtract, operation::subtract, false},
    {"mul.lo", operation::multiply, operation::multiply, false},
    {"mul.wide", operation::multiply, operation::multiply, true},
    {"div", operation::divide_unsigned, operation::divide_signed, true},
    {"shl", operation::shift_left, operation::shift_left, false},
    {"shr", operation::shift_right_unsigned, operation::shift_right_signed, true},
    {"and", operation::bitwise_and, operation::bitwise_and, false},
    {"or", operation::bitwise_or, operation::bitwise_or, false},
    {"xor", operation::bitwise_xor, operation::bitwise_xor, false},
    {"min", operation::minimum_unsigned, operation::minimum_signed, true},
    {"max", operation::maximum_unsigned, operation::maximum_signed, true}};

bool is_integer(llvm::StringRef type) {
  return type.size() > 1 && llvm::StringRef("sub").contains(type[0]) && type[1] != 'f' && type_bits(type) != 0 &&
         type_bits(type) <= 64;
}

} // namespace

/// Each member appends the steps for one value, or returns false if it cannot.
class launch_values::formula_writer {
public:
  explicit formula_writer(const launch_values& values) : m_values(values) {}

  bool operand(llvm::StringRef word) {
    if (++m_operands > longest_formula) return false;
    if (std::int64_t literal = 0; !word.getAsInteger(10, literal)) return number(literal);
    const instruction* definition = m_values.definition_of(word);
    if (definition == nullptr) return false;
    const auto found = m_values.m_read_values.find(word);
    if (found == m_values.m_read_values.end()) return result_of(*definition);
    steps.push_back({.does = operation::value, .value = found->second});
    return !definition->type().starts_with("s") || extend(definition->type());
  }

  image::formula steps;

private:
  bool number(std::uint64_t value) {
    steps.push_back({.does = operation::number, .number = value});
    return true;
  }

  bool apply(operation does) {
    steps.push_back({does});
    return true;
  }

  /// Widens the latest value from that type to 64 bits.
  bool extend(llvm::StringRef type) {
    if (!is_integer(type)) return false;
    return type_bits(type) == 64 ||
           (number(type_bits(type)) && apply(type.starts_with("s") ? operation::sign_extend : operation::zero_extend));
  }

  /// Combines the instruction's first two sources, as the instruction with that opcode would.
  bool combine(const instruction& each, llvm::StringRef opcode) {
    const auto* const known = llvm::find_if(simple_operations, [&](const auto& one) { return one.opcode == opcode; });
    if (known == std::end(simple_operations) || each.sources.size() < 2) return false;
    const bool shifts = opcode.starts_with("sh");
    const auto source = [&](unsigned index, bool extends, llvm::StringRef type) {
      return operand(each.sources[index]) && (!extends || extend(type));
    };
    return source(0, known->extends, each.type()) &&
           source(1, known->extends || shifts, shifts ? "u32" : each.type()) &&
           apply(each.type().starts_with("s") ? known->if_signed : known->if_unsigned);
  }

  bool result_of(const instruction& each) {
    const auto [opcode, type] = each.opcode.rsplit('.');
    if (!is_integer(type) || each.results.size() != 1 || each.sources.empty() || !each.base.empty()) return false;
    const llvm::StringRef first = each.sources[0];
    if (opcode == "mov") return each.sources.size() == 1 && operand(first);
    if (opcode == "neg") return number(0) && operand(first) && apply(operation::subtract);
    if (opcode == "not") return operand(first) && number(UINT64_MAX) && apply(operation::bitwise_xor);
    if (each.name() == "cvt") return operand(first) && extend(type) && extend(opcode.substr(4));
    if (opcode == "mul.hi")
      return type_bits(type) < 64 && combine(each, "mul.wide") && number(type_bits(type)) &&
             apply(operation::shift_right_unsigned);
    if (opcode == "mad.lo" || opcode == "mad.wide")
      return combine(each, "mul" + opcode.substr(3).str()) && operand(each.sources.back()) && apply(operation::add);
    return combine(each, opcode);
  }

  const launch_values& m_values;
  std::size_t m_operands = 0;
};

launch_values::launch_values(const listing& lines, const std::vector<instruction>& entry,
                             const image::kernel& described)
    : m_kernel(described) {
  for (const instruction& each : entry)
    for (const llvm::StringRef result : each.results) {
      const auto [place, is_first] = m_definitions.try_emplace(result, &each);
      if (!is_first || each.is_guarded) place->second = nullptr;
    }
  for (const instruction& each : entry) {
    if (const std::optional<image::patch_site>& site = lines[each.line].site) {
      if (site->kind == image::patch_kind::launch_constant) add_read({&each, site->destination, site->value});
      continue;
    }
    const unsigned bytes = type_bits(each.type()) / 8;
    if (each.name() != "ld" || each.is_guarded || bytes == 0 || bytes > 8) continue;
    const std::optional<image::launch_value> start = place_of(each, bytes * each.results.size());
    for (unsigned i = 0; start && i < each.results.size(); ++i)
      add_read({&each, each.results[i], {start->source, start->offset + i * bytes, static_cast<std::uint8_t>(bytes)}});
  }
}

void launch_values::add_read(const read& found) {
  if (register_bits(found.destination) == 0) return;
  m_reads.push_back(found);
  m_read_values[found.destination] = found.value;
}

std::optional<image::launch_value> launch_values::place_of(const instruction& load, std::uint64_t bytes) const {
  if (load.offset < 0) return {};
  if (!load.has("param")) return place_among_constants(load, bytes);
  const instruction* address = definition_of(load.base);
  const llvm::StringRef symbol = address != nullptr && address->name() == "mov" ? address->sources[0] : load.base;
  const auto offset = static_cast<std::uint32_t>(load.offset);
  if (symbol.ends_with("_param_0") && load.offset + bytes <= m_kernel.argument_bytes)
    return image::launch_value{image::value_source::arguments, offset};
  if (symbol.ends_with("_param_1") && load.offset + bytes <= sizeof(image::ptx_geometry))
    return image::launch_value{image::value_source::ptx_geometry, offset};
  return {};
}

std::optional<image::launch_value> launch_values::place_among_constants(const instruction& load,
                                                                        std::uint64_t bytes) const {
  const instruction* cast = definition_of(load.base);
  const llvm::StringRef pointer = cast != nullptr && cast->name() == "cvta" ? cast->sources[0] : load.base;
  if (definition_of(pointer) == nullptr) return {};
  const auto argument = m_read_values.find(pointer);
  if (argument == m_read_values.end() || argument->second.source != image::value_source::arguments) return {};
  const image::constant_layout layout(m_kernel);
  for (const auto [bound, start] : llvm::zip(m_kernel.bindings, layout.offsets))
    if (bound.constant && bound.offset == argument->second.offset && load.offset + bytes <= bound.bytes)
      return image::launch_value{image::value_source::arguments,
                                 static_cast<std::uint32_t>(m_kernel.argument_bytes + start + load.offset)};
  return {};
}

std::optional<image::formula> launch_values::formula_of(llvm::StringRef operand) const {
  formula_writer writer(*this);
  return writer.operand(operand) ? std::optional(std::move(writer.steps)) : std::nullopt;
}

} // namespace falx::lowering::ptx

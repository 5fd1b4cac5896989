#include "lowering/ptx/stable_arguments.hpp"

#include "lowering/ptx/launch_values.hpp"

#include <llvm/ADT/StringSet.h>

#include <bitset>
#include <map>
#include <set>

namespace falx::lowering::ptx {
namespace {

constexpr llvm::StringLiteral placeholder = "// falx-argument";
/// Each launch compares the chosen values with those of the versions, so there must not be many.
constexpr std::size_t most_chosen = 32;

/// Holds a bit for each candidate. Those that a kernel reads after so many others are left out.
using value_set = std::bitset<128>;

bool divides(const instruction& each) { return each.name() == "div" || each.name() == "rem"; }

/// The registers that hold addresses, or unscaled parts of them.
llvm::StringSet<> find_addresses(const std::vector<instruction>& code) {
  llvm::StringSet<> addresses;
  for (std::size_t before = SIZE_MAX; before != addresses.size();) {
    before = addresses.size();
    for (const instruction& each : llvm::reverse(code)) {
      if (!each.base.empty()) addresses.insert(each.base);
      if (each.name() != "cvta" && (each.results.size() != 1 || !addresses.contains(each.results[0]))) continue;
      if (each.name() == "mad") addresses.insert(each.sources.back());
      if (llvm::is_contained({"cvta", "mov", "add", "selp"}, each.name())) addresses.insert_range(each.sources);
    }
  }
  return addresses;
}

/// Chooses among the values that the entry point reads, by how it uses them.
class value_choice {
public:
  value_choice(const listing& lines, const std::vector<instruction>& code, const launch_values& values,
               const image::kernel& described) {
    for (const instruction& each : code)
      for (const llvm::StringRef result : each.results) m_facts[result];
    const llvm::StringSet<> addresses = find_addresses(code);
    for (const launch_values::read& each : values.reads()) {
      if (lines[each.by->line].site)
        m_reads.insert({each.by, each.destination});
      else if (each.value.bytes != sizeof(void*) || !addresses.contains(each.destination))
        add_candidate(each, described);
    }
    while (propagate(code)) {
    }
    for (const instruction& each : code) weigh(each);
  }

  std::vector<image::launch_value> chosen() const {
    std::vector<image::launch_value> values;
    if (m_decisive.none()) return values;
    for (const value_set& kind : {m_decisive, m_helpful & ~m_decisive})
      for (const auto [index, value] : llvm::enumerate(m_candidates))
        if (kind[index] && values.size() < most_chosen) values.push_back(value);
    return values;
  }

private:
  struct fact {
    bool varies = false; ///< It depends on something other than candidates and launch constants, such as an id.
    value_set inputs;
  };

  void add_candidate(const launch_values::read& each, const image::kernel& described) {
    const std::size_t index = llvm::find(m_candidates, each.value) - m_candidates.begin();
    if (index == m_decisive.size()) return;
    if (index == m_candidates.size()) m_candidates.push_back(each.value);
    m_reads.insert({each.by, each.destination});
    m_facts[each.destination].inputs.set(index);
    // A program asks for this by using a specialization constant.
    if (each.value.source == image::value_source::arguments && each.value.offset >= described.argument_bytes)
      m_decisive.set(index);
  }

  fact fact_of(llvm::StringRef operand) const {
    const auto found = m_facts.find(operand);
    return found != m_facts.end() ? found->second : fact{.varies = is_register(operand)};
  }

  fact combined_sources(const instruction& each) const {
    fact all{.varies = each.sources.empty() || !each.base.empty()};
    for (const llvm::StringRef operand : each.sources) {
      const fact one = fact_of(operand);
      all = {all.varies || one.varies, all.inputs | one.inputs};
    }
    return all;
  }

  /// Returns whether it learnt anything.
  bool propagate(const std::vector<instruction>& code) {
    bool changed = false;
    for (const instruction& each : code) {
      const fact from = combined_sources(each);
      for (const llvm::StringRef result : each.results) {
        fact& known = m_facts[result];
        if (known.varies || m_reads.contains({&each, result})) continue;
        changed |= from.varies || (from.inputs & ~known.inputs).any();
        known = {from.varies, known.inputs | from.inputs};
      }
    }
    return changed;
  }

  value_set uniform_inputs(llvm::ArrayRef<llvm::StringRef> operands) const {
    value_set inputs;
    for (const llvm::StringRef operand : operands)
      if (const fact one = fact_of(operand); !one.varies) inputs |= one.inputs;
    return inputs;
  }

  void weigh(const instruction& each) {
    const llvm::StringRef name = each.name();
    const value_set inputs = uniform_inputs(each.sources);
    if (divides(each)) m_decisive |= uniform_inputs(each.sources.back());
    if (name == "setp" && !combined_sources(each).varies) m_decisive |= inputs;
    if (each.is_floating_point()) return;
    const bool scales = name == "mul" || name == "mad" || name == "shl" || name == "shr";
    if (each.is_in_loop && (scales || name == "add")) m_decisive |= inputs;
    if (scales || (each.is_in_loop && name == "setp")) m_helpful |= inputs;
  }

  std::vector<image::launch_value> m_candidates;
  std::set<std::pair<const instruction*, llvm::StringRef>> m_reads; ///< Of candidates and of launch constants.
  llvm::StringMap<fact> m_facts;
  value_set m_decisive;
  value_set m_helpful;
};

ptx_line argument_line(const launch_values::read& read) {
  using operation = image::formula_step::operation;
  image::formula steps{{.does = operation::value, .value = read.value}};
  if (read.by->type().starts_with("s"))
    steps.insert(steps.end(), {{.does = operation::number, .number = 8U * read.value.bytes}, {operation::sign_extend}});
  return {.text = "\t" + placeholder.str(),
          .site = image::patch_site{
              .kind = image::patch_kind::stable_argument,
              .offset = 1,
              .placeholder = placeholder.str(),
              .destination = read.destination.str(),
              .computed = {std::move(steps), static_cast<std::uint8_t>(register_bits(read.destination))}}};
}

std::optional<image::patch_site> division_site(const instruction& each, llvm::StringRef text,
                                               const launch_values& values) {
  const unsigned bits = type_bits(each.type());
  if (!divides(each) || each.is_floating_point() || each.is_guarded || bits < 32) return {};
  std::optional<image::formula> divisor = values.formula_of(each.sources[1]);
  if (!divisor) return {};
  const llvm::StringRef statement = text.ltrim();
  return image::patch_site{.kind = image::patch_kind::division,
                           .offset = static_cast<std::uint32_t>(text.size() - statement.size()),
                           .placeholder = statement.str(),
                           .destination = each.results[0].str(),
                           .computed = {std::move(*divisor), static_cast<std::uint8_t>(bits), each.sources[0].str(),
                                        each.type().starts_with("s"), each.name() == "rem"}};
}

} // namespace

void mark_stable_arguments(listing& lines, const image::kernel& described) {
  if (llvm::any_of(lines, [](const ptx_line& line) { return line.is_users; })) return;
  const std::vector<function_body> functions = read_functions(lines);
  const std::vector<instruction>& entry = entry_of(functions).instructions;
  const launch_values values(lines, entry, described);
  const std::vector<image::launch_value> chosen = value_choice(lines, entry, values, described).chosen();

  std::multimap<std::size_t, ptx_line> added;
  for (const launch_values::read& each : values.reads())
    if (!lines[each.by->line].site && llvm::is_contained(chosen, each.value))
      added.emplace(each.by->line, argument_line(each));
  for (const instruction& each : entry)
    if (auto site = division_site(each, lines[each.line].text, values)) lines[each.line].site = std::move(site);

  listing marked;
  for (const auto [number, line] : llvm::enumerate(lines)) {
    marked.push_back(std::move(line));
    for (auto& [after, extra] : llvm::make_range(added.equal_range(number))) marked.push_back(std::move(extra));
  }
  lines = std::move(marked);
}

} // namespace falx::lowering::ptx

#include "targets/variants.hpp"

#include <algorithm>

namespace falx::targets {

macro_values variant::macros() const {
  macro_values values = target->macros(level);
  std::erase_if(values, [](const auto& macro) { return macro.second.empty(); });
  values[device_macro] = "1";
  return values;
}

std::vector<variant> variants_of(const requests& asked) {
  std::vector<variant> variants;
  for (const descriptor& target : all()) {
    const auto found = asked.find(target.id);
    if (found == asked.end() || !found->second.wanted) continue;
    const std::vector<unsigned>& levels = found->second.levels.empty() ? target.default_levels : found->second.levels;
    for (const unsigned level : std::set(levels.begin(), levels.end())) variants.push_back({&target, level});
  }
  return variants;
}

const std::set<std::string>& macro_names() {
  static const std::set<std::string> names = [] {
    std::set<std::string> found{device_macro};
    for (const descriptor& target : all())
      for (const unsigned level : target.default_levels)
        for (const auto& [name, value] : target.macros(level)) found.insert(name);
    return found;
  }();
  return names;
}

bool parse_conditions::serves(const variant& other) const {
  if (!dialect.empty() && dialect != other.target->name()) return false;
  macro_values theirs = other.macros();
  return std::ranges::all_of(tested, [&](const auto& macro) { return theirs[macro.first] == macro.second; });
}

std::vector<planned_parse> plan_parses(const parse_conditions& host, const std::vector<variant>& variants,
                                       const std::function<std::optional<parse_conditions>(const variant&)>& parse) {
  std::vector<planned_parse> parses{{host}};
  for (const variant& each : variants) {
    const auto earlier = std::ranges::find_if(parses, [&](const auto& done) { return done.conditions.serves(each); });
    if (earlier != parses.end()) {
      earlier->variants.push_back(each);
      continue;
    }
    std::optional<parse_conditions> conditions = parse(each);
    if (!conditions) return {};
    parses.push_back({std::move(*conditions), {each}});
  }
  return parses;
}

} // namespace falx::targets

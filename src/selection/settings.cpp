#include "selection/settings.hpp"

#include "selection/names.hpp"
#include "selection/text.hpp"

#include <algorithm>

namespace falx::selection {
namespace {

/// The first found counts. Slurm's is last, since a launcher inside a job step inherits it.
constexpr std::string_view rank_variables[] = {"LOCAL_RANK",
                                               "OMPI_COMM_WORLD_LOCAL_RANK",
                                               "MV2_COMM_WORLD_LOCAL_RANK",
                                               "MPI_LOCALRANKID",
                                               "PALS_LOCAL_RANKID",
                                               "PMI_LOCAL_RANK",
                                               "FLUX_TASK_LOCAL_ID",
                                               "SLURM_LOCALID"};

/// A process's rank in its whole job. The order is that of `rank_variables`.
constexpr const char* global_rank_variables[] = {
    "RANK",      "OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PALS_RANKID", "PMI_RANK", "PMI_ID",
    "PMIX_RANK", "ALPS_APP_PE",          "FLUX_TASK_RANK",      "SLURM_PROCID"};

/// Looks variables up, in the environment and then the file, and records which ones took effect.
class reader {
public:
  reader(const environment& variables, const std::optional<config_file>& file, settings& result)
      : m_variables(variables), m_result(result) {
    if (file) m_lines = parse_config_file(*file);
  }

  /// Nothing where it is unset or empty.
  std::optional<setting> find(std::string_view name) {
    m_known.push_back(name);
    std::optional<setting> found;
    for (const setting& line : m_lines)
      if (same_letters(line.name, name)) found = line;
    if (found) found->name = name;
    if (const char* const value = m_variables(std::string(name).c_str())) {
      if (found) ignore(*found, "the environment sets it too");
      found = setting(name, value);
    }
    return found && !found->value.empty() ? found : std::nullopt;
  }

  /// Parses the variable into `target`, unless an earlier one has filled that.
  template <typename Value, typename Parser>
  void read(std::string_view name, std::optional<Value>& target, Parser parse) {
    const auto found = find(name);
    if (!found) return;
    if (target) return ignore(*found, m_last_counted + " comes first");
    target = parse(*found, m_result.known);
    if (!target) return;
    m_last_counted = name;
    m_result.in_force.push_back(found->label());
  }

  void ignore(const setting& passed_over, const std::string& reason) {
    m_result.ignored.push_back(passed_over.label() + ": " + reason);
  }

  /// Other implementations read the same file, so a foreign name is no error. A misspelling of one of ours is.
  void judge_other_lines() {
    for (const setting& line : m_lines) {
      if (std::ranges::any_of(m_known, [&](std::string_view name) { return same_letters(name, line.name); })) continue;
      if (!nearest(line.name, m_known).empty()) line.reject_word(line.name, "a known variable", m_known);
      ignore(line, "Falx reads no such variable from this file");
    }
  }

private:
  const environment& m_variables;
  settings& m_result;
  std::vector<setting> m_lines;
  std::vector<std::string_view> m_known;
  std::string m_last_counted;
};

void read_masks(reader& input, settings& result) {
  std::optional<mask> masks[4];
  input.read("ONEAPI_DEVICE_SELECTOR", masks[0], parse_oneapi_selector);
  input.read("ACPP_VISIBILITY_MASK", masks[1], parse_visibility_mask);
  input.read("HIPSYCL_VISIBILITY_MASK", masks[1], parse_visibility_mask);
  input.read("SYCL_DEVICE_FILTER", masks[2], parse_device_filter);
  input.read("SYCL_BE", masks[3], parse_sycl_be);
  for (auto& given : masks)
    if (given) result.masks.push_back(std::move(*given));
}

bool read_flag(reader& input, std::string_view name, bool unset) {
  std::optional<bool> value;
  input.read(name, value, [](const setting& source, const registry&) { return source.flag(); });
  return value.value_or(unset);
}

/// Nothing unless the variable holds a number. Other programs use names such as RANK too, so nothing is refused.
std::optional<std::uint32_t> global_rank(const environment& variables, const char* name) {
  const char* const text = variables(name);
  if (text == nullptr || std::string_view(text).size() > max_value_bytes) return {};
  return whole_number(unquote(text), 10);
}

std::optional<setting> find_unmapped_rank(const environment& variables, const std::optional<local_rank>& launcher) {
  if (launcher && launcher->source.name != "SLURM_LOCALID") return {};
  for (const char* name : global_rank_variables) {
    const auto rank = global_rank(variables, name);
    if (!rank) continue;
    // A launcher inside a batch script inherits the script's own Slurm ranks, which say nothing of this process.
    const bool mapped = launcher && global_rank(variables, "SLURM_PROCID").value_or(*rank) == *rank;
    return mapped || *rank == 0 ? std::nullopt : std::optional(setting(name, variables(name)));
  }
  return {};
}

void read_rank(reader& input, const environment& variables, settings& result) {
  const bool mapping = read_flag(input, "FALX_RANK_MAPPING", true);
  const auto parse = [&](const setting& source, const registry&) -> std::optional<local_rank> {
    std::string_view digits = source.value;
    if (!consume(digits, "-") || whole_number(digits, 10) != 1) return local_rank{source, source.number(source.value)};
    input.ignore(source, "-1 means that the process is not distributed");
    return {};
  };
  for (const std::string_view name : rank_variables) {
    if (mapping)
      input.read(name, result.launcher, parse);
    else if (const auto found = input.find(name))
      input.ignore(*found, "rank mapping is off");
  }
  if (mapping) result.unmapped_rank = find_unmapped_rank(variables, result.launcher);
  if (result.unmapped_rank) input.ignore(*result.unmapped_rank, "a rank in the whole job gives no local rank");
}

} // namespace

settings read_settings(const registry& known, const environment& variables, const std::optional<config_file>& file) {
  settings result{known};
  reader input(variables, file, result);
  input.read("SYCL_DEVICE_ALLOWLIST", result.allowlist, parse_allowlist);
  read_masks(input, result);
  input.read("FALX_DEVICE", result.steering, parse_device_request);
  input.read("SYCL_DEVICE_TYPE", result.steering, parse_device_type);
  input.read("COMPUTECPP_TARGET", result.steering, parse_computecpp_target);
  read_rank(input, variables, result);
  if (const auto explain = input.find("FALX_EXPLAIN")) result.explain = explain->flag();
  for (const backend_descriptor* backend : known.backends())
    for (const std::string_view name : backend->vendor_variables)
      if (const auto found = input.find(name); found && !found->origin.empty()) {
        result.vendor_masks.push_back(*found);
        result.in_force.push_back(found->label());
      }
  input.judge_other_lines();
  return result;
}

} // namespace falx::selection

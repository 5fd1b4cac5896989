#include "selection/explanation.hpp"

#include "selection/names.hpp"
#include "selection/strength.hpp"
#include "selection/substitutes.hpp"
#include "selection/text.hpp"
#include "selection/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::selection {
namespace {

using judgement = std::pair<verdict, std::string>;
using judge_function = std::function<judgement(const listed_device&)>;

/// Says why each visible device won or lost one decision.
class judge {
public:
  judge(const situation& given, const request& wanted, const decision& made)
      : m_given(given), m_wanted(wanted), m_made(made) {
    for (std::size_t i = 0; i < wanted.alternatives.size(); ++i) m_matches.push_back(ranked_matches(given, wanted, i));
  }

  judgement operator()(const listed_device& device) const {
    if (&device == m_made.chosen) return {verdict::chosen, why_chosen()};
    const auto met = std::ranges::find_if(
        m_matches, [&](const auto& ranked) { return std::ranges::find(ranked, &device) != ranked.end(); });
    if (met == m_matches.end()) {
      if (m_wanted.needs_code && coverage_on(device) == coverage::none) return {verdict::no_code, shortfall_on(device)};
      return {verdict::unmatched, "does not match " + m_wanted.label};
    }
    const std::size_t alternative = met - m_matches.begin();
    if (alternative > m_made.alternative) return {verdict::outranked, "matches only a later alternative"};
    if (asks_free(alternative)) {
      if (const std::string holder = m_given.claims.holder(device.claim_key); !holder.empty())
        return {verdict::claimed, "claimed by " + holder};
      if (m_made.chosen == nullptr) return {verdict::claimed, "claimed by another process"};
      return {verdict::outranked, fmt::format("free, but this process takes {}", m_made.chosen->id)};
    }
    return {verdict::outranked, why_outranked(device, *m_made.chosen)};
  }

private:
  coverage coverage_on(const listed_device& device) const { return m_given.program.coverage_on(*device.description); }
  std::string shortfall_on(const listed_device& device) const {
    return m_given.program.shortfall_on(*device.description);
  }
  bool asks_free(std::size_t alternative) const {
    return std::ranges::any_of(m_wanted.alternatives[alternative], &pattern::free);
  }

  std::string why_chosen() const {
    const listed_device& chosen = *m_made.chosen;
    const auto& rivals = m_matches[m_made.alternative];
    const auto tied =
        std::ranges::count_if(rivals, [&](const listed_device* other) { return tie(m_given.program, chosen, *other); });
    const auto& launcher = m_given.inventory.settings.launcher;

    std::string reason(class_phrase(chosen));
    if (asks_free(m_made.alternative))
      reason += ", the best that no other process has claimed";
    else if (tied > 1 && launcher)
      reason += fmt::format(", at position {} of {} like GPUs by the local rank in {}", launcher->rank % tied, tied,
                            launcher->source.label());
    else if (tied > 1)
      reason += fmt::format(", the first of {} like GPUs that rank best", tied);
    else
      reason += ", which ranks best of the devices that will do";
    if (m_made.alternative > 0) reason += "; no device meets an earlier alternative";
    if (coverage_on(chosen) != coverage::all) reason += "; but " + shortfall_on(chosen);
    return reason;
  }

  std::string why_outranked(const listed_device& device, const listed_device& winner) const {
    if (coverage_on(device) != coverage_on(winner)) return shortfall_on(device);
    if (class_of(device) != class_of(winner))
      return fmt::format("{} ranks below {}", class_phrase(device), class_phrase(winner));
    if (tie(m_given.program, device, winner) && m_given.inventory.settings.launcher)
      return fmt::format("like {}, which the local rank picks", winner.id);
    const strength own = strength_of(device);
    const strength best = strength_of(winner);
    if (own.throughput < best.throughput)
      return fmt::format("weaker than {}: strength {} against {}", winner.id, own.throughput, best.throughput);
    if (own < best) return fmt::format("as strong as {}, with less memory", winner.id);
    return fmt::format("ties with {}, which is listed first", winner.id);
  }

  const situation& m_given;
  const request& m_wanted;
  const decision& m_made;
  /// By alternative.
  std::vector<std::vector<const listed_device*>> m_matches;
};

device_verdict verdict_on(const listed_device& device, const judge_function& judge_visible) {
  const bool hidden = device.standing == standing::masked || device.standing == standing::not_allowed;
  auto [outcome, reason] = device.standing == standing::visible
                               ? judge_visible(device)
                               : judgement{hidden ? verdict::hidden : verdict::dropped, device.reason};
  return {device.id,
          std::string(device.backend->name),
          std::string(name_of(device.description->type)),
          device.description->name,
          outcome,
          std::move(reason)};
}

std::string why_not_loaded(const inventory& devices, const backend_descriptor& backend,
                           const std::string& request_label) {
  if (devices.may_show(backend, pattern{})) return "not loaded, since " + request_label + " does not need it";
  return "not loaded, since all its devices are hidden by " + hiding_settings(devices.settings);
}

std::string text_of_record(const explanation& record) {
  const auto chosen = std::ranges::find(record.devices, verdict::chosen, &device_verdict::verdict);
  std::vector<std::string> lines{chosen == record.devices.end()
                                     ? fmt::format("{} matches no usable device", record.request)
                                     : fmt::format("{} chooses {} ({})", record.request, chosen->id, chosen->name)};
  std::vector<std::vector<std::string>> rows;
  for (const device_verdict& device : record.devices)
    rows.push_back(
        {listed_id(device), device.type, device.name, std::string(name_of(device.verdict)) + ": " + device.reason});
  for (std::string& row : align(rows)) lines.push_back(std::move(row));
  for (const backend_note& note : record.backends) lines.push_back(text_of(note));
  for (const std::string& label : record.settings) lines.push_back("setting: " + label);
  for (const std::string& label : record.ignored_settings) lines.push_back("ignored: " + label);
  lines.push_back("program: " + record.program);
  return join(lines, "\n  ");
}

explanation record_of(const situation& given, const request& wanted, const judge_function& judge_visible) {
  const std::string& label = wanted.label;
  inventory& devices = given.inventory;
  explanation record{.request = label,
                     .program = given.program.summary(devices.settings.known),
                     .settings = devices.settings.in_force,
                     .ignored_settings = devices.settings.ignored};
  record.backends = substitutes_for(devices, wanted);
  for (const backend_descriptor* backend : devices.backends()) {
    const std::string name(backend->name);
    if (!devices.loaded(*backend)) {
      record.backends.push_back({name, why_not_loaded(devices, *backend, label)});
      continue;
    }
    for (const listed_device& device : devices.devices(*backend)) {
      record.devices.push_back(verdict_on(device, judge_visible));
      if (record.devices.back().verdict == verdict::chosen) record.chosen = device.id;
    }
    const backend_description& described = devices.description(*backend);
    for (const driver_problem& problem : described.problems)
      record.backends.push_back({name, problem.what, problem.remedy});
    for (const std::string& vendor_mask : described.vendor_masks)
      record.settings.push_back(fmt::format("{}, which the {} driver has applied", excerpt(vendor_mask), name));
  }
  record.text = text_of_record(record);
  return record;
}

} // namespace

explanation explain(const situation& given, const request& wanted, const decision& made) {
  explanation record = record_of(given, wanted, judge(given, wanted, made));
  record.warnings = warnings_for(given, wanted, made);
  return record;
}

explanation explain_scores(const situation& given, const std::vector<int>& scores, const listed_device* chosen) {
  const auto visible = given.inventory.visible();
  return record_of(given, {"the program's selector"}, [&](const listed_device& device) -> judgement {
    const int points = scores.at(std::ranges::find(visible, &device) - visible.begin());
    if (&device == chosen) return {verdict::chosen, fmt::format("the first with the top score, {}", points)};
    return {points < 0 ? verdict::unmatched : verdict::outranked, fmt::format("scores {}", points)};
  });
}

void load_for_failure(inventory& devices, const request& wanted) {
  const backend_descriptor* const host = &devices.settings.known.host();
  bool only_cpus = !wanted.alternatives.empty();
  for (const auto& alternative : wanted.alternatives)
    for (const pattern& item : alternative) only_cpus &= item.type == device_type::cpu || item.backend == host;
  if (only_cpus && !devices.visible({.backend = host}).empty()) return;
  if (devices.visible().empty()) devices.load_all();
}

std::string_view name_of(verdict which) {
  constexpr std::string_view names[] = {"chosen", "outranked", "unmatched", "claimed", "no_code", "hidden", "dropped"};
  return names[static_cast<unsigned>(which)];
}

std::string listed_id(const device_verdict& device) { return device.id.empty() ? device.backend + ":-" : device.id; }

std::string text_of(const backend_note& note) {
  return fmt::format("back end {}: {}{}", note.backend, note.what, note.remedy.empty() ? "" : "; " + note.remedy);
}

std::string hiding_settings(const settings& given) {
  std::vector<std::string> labels;
  if (given.allowlist) labels.push_back(given.allowlist->source.label());
  for (const mask& in_force : given.masks) labels.push_back(in_force.source.label());
  return join(labels, " with ");
}

} // namespace falx::selection

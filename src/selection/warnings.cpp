#include "selection/warnings.hpp"

#include "selection/names.hpp"
#include "selection/substitutes.hpp"
#include "selection/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::selection {
namespace {

std::string short_name(const listed_device& device) {
  if (device.id.empty()) return fmt::format("{} (under {})", device.description->name, device.backend->name);
  return fmt::format("{} ({})", device.id, device.description->name);
}

std::vector<const listed_device*> loaded_devices(inventory& devices) {
  std::vector<const listed_device*> found;
  for (const backend_descriptor* backend : devices.backends())
    if (devices.loaded(*backend))
      for (const listed_device& device : devices.devices(*backend)) found.push_back(&device);
  return found;
}

/// Empty unless a back end that Falx lacks is asked for, and another has the GPU.
std::string substitute_advice(inventory& devices, const request& wanted = {}) {
  const std::vector<backend_note> notes = substitutes_for(devices, wanted);
  return notes.empty() ? "" : fmt::format("{}: {}; {}", notes[0].backend, notes[0].what, notes[0].remedy);
}

std::string matches_nothing(inventory& devices, const setting& source) {
  if (const std::string advice = substitute_advice(devices); !advice.empty())
    return fmt::format("{} matches no device under {}", source.label(), advice);
  std::vector<std::string> names;
  for (const listed_device* device : loaded_devices(devices))
    if (!device->id.empty() || device->standing == standing::not_allowed) names.push_back(short_name(*device));
  return fmt::format("{} matches no device{}{}; \"falx ls\" shows all", source.label(), names.empty() ? "" : " among ",
                     join(names, ", "));
}

/// Whether `test` holds for some type of a back end that has not been loaded.
bool reaches_unloaded(const inventory& devices, const auto& test) {
  return std::ranges::any_of(devices.backends(), [&](const backend_descriptor* backend) {
    return !devices.loaded(*backend) &&
           std::ranges::any_of(device_types, [&](device_type type) { return test(*backend, type); });
  });
}

/// Why a GPU that `item` would have taken cannot be used; empty if there is no such GPU.
std::string unusable_gpu(const situation& given, const pattern& item) {
  inventory& devices = given.inventory;
  for (const backend_descriptor* backend : devices.backends()) {
    if (!devices.loaded(*backend) || !item.may_match(*backend, device_type::gpu) ||
        !devices.may_show(*backend, device_type::gpu))
      continue;
    for (const listed_device& device : devices.devices(*backend)) {
      const device_description& facts = *device.description;
      if (facts.type != device_type::gpu || !item.matches(device)) continue;
      if (device.standing == standing::visible && given.program.coverage_on(facts) != coverage::all)
        return fmt::format("{}: {}", short_name(device), given.program.shortfall_on(facts));
      if (device.standing == standing::unusable &&
          (!devices.settings.allowlist || devices.settings.allowlist->admits(device)))
        return fmt::format("{}: {}", short_name(device), device.reason);
    }
    for (const driver_problem& problem : devices.description(*backend).problems)
      if (problem.hardware_present)
        return fmt::format("the GPU under {}: {}{}", backend->name, problem.what,
                           problem.remedy.empty() ? "" : "; " + problem.remedy);
  }
  return {};
}

std::string fallback_warning(const situation& given, const request& wanted, const decision& made) {
  if (!wanted.needs_code || made.chosen->description->type != device_type::cpu) return {};
  if (const std::string advice = substitute_advice(given.inventory, wanted); !advice.empty())
    return fmt::format("running on the CPU ({}), not under {}", made.chosen->id, advice);
  for (std::size_t alternative = 0; alternative <= made.alternative; ++alternative)
    for (const pattern& item : wanted.alternatives[alternative])
      if (std::string reason = unusable_gpu(given, item); !reason.empty()) {
        std::ranges::replace(reason, '\n', ' ');
        return fmt::format("running on the CPU ({}), not on {}", made.chosen->id, reason);
      }
  return {};
}

/// Empty unless the processes of a job are about to share one of several like GPUs.
std::string crowding_warning(const situation& given, const request& wanted, const decision& made) {
  const auto& rank = given.inventory.settings.unmapped_rank;
  if (!rank || std::ranges::any_of(wanted.alternatives[made.alternative], &pattern::free)) return {};
  const auto like =
      std::ranges::count_if(ranked_matches(given, wanted, made.alternative),
                            [&](const listed_device* other) { return tie(given.program, *made.chosen, *other); });
  if (like < 2) return {};
  return fmt::format("the launcher gives {} but no local rank, so every rank on this machine takes {} of {} like GPUs; "
                     "set LOCAL_RANK or FALX_DEVICE=gpu:free, or FALX_RANK_MAPPING=off if that is meant",
                     rank->label(), made.chosen->id, like);
}

} // namespace

std::vector<std::string> unmatched_settings(inventory& devices) {
  std::vector<std::string> lines;
  const auto& allowed = devices.settings.allowlist;
  if (!allowed && devices.settings.masks.empty()) return lines;

  const auto listed = loaded_devices(devices);
  const auto numbered = [](const listed_device* device) { return !device->id.empty(); };
  if (allowed && std::ranges::none_of(listed, numbered) &&
      !reaches_unloaded(devices, [&](const backend_descriptor& backend, device_type type) {
        return allowed->may_admit(backend, type);
      }))
    return {matches_nothing(devices, allowed->source)};

  for (const mask& given : devices.settings.masks) {
    const auto may_list = [&](const backend_descriptor& backend, device_type type) {
      return std::ranges::any_of(given.accepts, [&](const pattern& item) { return item.may_match(backend, type); });
    };
    const auto lists = [&](const listed_device* device) { return numbered(device) && given.lists(*device); };
    if (!given.accepts.empty() && std::ranges::none_of(listed, lists) && !reaches_unloaded(devices, may_list))
      lines.push_back(matches_nothing(devices, given.source));
  }
  return lines;
}

std::vector<std::string> warnings_for(const situation& given, const request& wanted, const decision& made) {
  if (made.chosen == nullptr) return {};
  if (std::string fallback = fallback_warning(given, wanted, made); !fallback.empty()) return {std::move(fallback)};
  std::vector<std::string> lines = unmatched_settings(given.inventory);
  if (std::string crowding = crowding_warning(given, wanted, made); !crowding.empty())
    lines.push_back(std::move(crowding));
  return lines;
}

} // namespace falx::selection

#include "backends/discovery.hpp"

#include "backends/host/device.hpp"
#include "backends/host/facts.hpp"
#include "image/host_architectures.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace falx::backends::host {
namespace {

using image::host_level;
using image::own_architecture;

std::string name_of(host_level level) { return image::host_target.level_name(static_cast<std::uint32_t>(level)); }

/// Returns nothing if the text names no level. An empty text sets no cap, so it gives the highest.
std::optional<host_level> parse_level(std::string_view text) {
  const std::string name = support::lower_case(support::trim(text));
  if (name.empty()) return own_architecture.levels.back();
  for (const host_level level : own_architecture.levels)
    if (name == name_of(level)) return level;
  return std::nullopt;
}

/// Gives "baseline, avx2 or avx512".
std::string list_levels() {
  std::string list;
  for (const host_level level : own_architecture.levels)
    list += (list.empty() ? "" : level == own_architecture.levels.back() ? " or " : ", ") + name_of(level);
  return list;
}

} // namespace

discovery discover() {
  discovery found;
  const char* setting = std::getenv("FALX_HOST_LEVEL");
  const std::optional<host_level> cap = parse_level(setting != nullptr ? setting : "");
  if (!cap) {
    found.description.problems.push_back(
        {.what = fmt::format("FALX_HOST_LEVEL is \"{:.64}\", which is no level", setting),
         .remedy = fmt::format("set it to {}, or unset it", list_levels())});
    return found;
  }

  const cgroup_limits quota = read_cgroup_limits();
  auto cpu = make_device(describe_device(*cap, available_memory_bytes(quota)), available_cores(quota));
  found.description.platforms.push_back(
      {.name = "Falx host", .vendor = "Falx", .version = FALX_VERSION, .devices = {cpu->description()}});
  found.devices.emplace_back().push_back(std::move(cpu));
  return found;
}

} // namespace falx::backends::host

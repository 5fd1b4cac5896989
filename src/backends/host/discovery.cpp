#include "backends/discovery.hpp"

#include "backends/host/device.hpp"
#include "backends/host/facts.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace falx::backends::host {
namespace {

using image::host_level;

/// Returns nothing if the text names no level. An empty text sets no cap, so it gives the highest.
std::optional<host_level> parse_level(std::string_view text) {
  const std::string name = support::lower_case(support::trim(text));
  if (name.empty()) return host_level::avx512;
  for (const host_level level : {host_level::baseline, host_level::avx2, host_level::avx512})
    if (name == image::host_target.level_name(static_cast<std::uint32_t>(level))) return level;
  return std::nullopt;
}

} // namespace

discovery discover() {
  discovery found;
  const char* setting = std::getenv("FALX_HOST_LEVEL");
  const std::optional<host_level> cap = parse_level(setting != nullptr ? setting : "");
  if (!cap) {
    found.description.problems.push_back(
        {.what = fmt::format("FALX_HOST_LEVEL is \"{:.64}\", which is no level", setting),
         .remedy = "set it to baseline, avx2 or avx512, or unset it"});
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

// SPIR-V. A level is its version, 12 for 1.2.

#include "image/ordered_levels.hpp"

#include <fmt/format.h>

namespace falx::image {
namespace {

using ordered_levels::dotted;

std::string why_none_runs(std::span<const code_level> built, code_level device) {
  return fmt::format("has SPIR-V {}, but the driver takes only {}: update the driver",
                     dotted(ordered_levels::lowest(built).level), dotted(device.level));
}

} // namespace

constinit const target_descriptor spirv_target{.id = target::spirv,
                                               .name = "spirv",
                                               .code_name = "SPIR-V",
                                               .runs_on = ordered_levels::runs_on,
                                               .is_better = ordered_levels::is_better,
                                               .level_name = dotted,
                                               .flag_for = [](code_level) -> std::string { return "spir64"; },
                                               .why_none_runs = why_none_runs};

} // namespace falx::image

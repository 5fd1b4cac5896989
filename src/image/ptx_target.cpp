// PTX. A level is a compute capability, 75 for sm_75. The ISA version is PTX's own, 78 for 7.8.

#include "image/ordered_levels.hpp"

#include <fmt/format.h>

namespace falx::image {
namespace {

using ordered_levels::dotted;

std::string level_name(std::uint32_t level) { return fmt::format("sm_{}", level); }

std::string flag_for(code_level /*device*/) { return "nvptx64-nvidia-cuda"; }

std::string why_none_runs(std::span<const code_level> built, code_level device) {
  const code_level oldest = ordered_levels::lowest(built);
  if (oldest.level > device.level)
    return fmt::format("has PTX for {0} and newer, but the card is {1}: build with -fsycl-targets=nvidia_gpu_{1}",
                       level_name(oldest.level), level_name(device.level));
  return fmt::format("has PTX {}, but the driver knows only PTX {}: update the driver, or build for an older card with "
                     "-fsycl-targets={}",
                     dotted(oldest.isa_version), dotted(device.isa_version), flag_for(device));
}

} // namespace

constinit const target_descriptor ptx_target{.id = target::ptx,
                                             .name = "ptx",
                                             .code_name = "PTX",
                                             .summary_lists_levels = true,
                                             .runs_on = ordered_levels::runs_on,
                                             .is_better = ordered_levels::is_better,
                                             .level_name = level_name,
                                             .flag_for = flag_for,
                                             .why_none_runs = why_none_runs};

} // namespace falx::image

// AMD code objects. A level is an `amdgcn_level`, and levels have no order: code runs only on its own processor or
// family. The ISA version is the code object's.

#include "image/amdgcn_levels.hpp"
#include "image/targets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace falx::image {
namespace {

bool allows(amdgcn_setting code, amdgcn_setting device) { return code == amdgcn_setting::any || code == device; }

bool suits_hardware(code_level code, code_level device) {
  if (code.level == device.level) return true;
  const amdgcn_level built = amdgcn_level::decode(code.level);
  const amdgcn_level card = amdgcn_level::decode(device.level);
  return built.covers(card.processor) && allows(built.xnack, card.xnack) && allows(built.sramecc, card.sramecc);
}

bool runs_on(code_level code, code_level device) {
  return suits_hardware(code, device) && code.isa_version <= device.isa_version;
}

/// Code that assumes more of the card can be faster.
std::pair<bool, int> assumptions(code_level code) {
  const amdgcn_level built = amdgcn_level::decode(code.level);
  return {!built.generic, int{built.xnack != amdgcn_setting::any} + int{built.sramecc != amdgcn_setting::any}};
}

bool is_better(code_level left, code_level right) { return assumptions(left) > assumptions(right); }

std::string level_name(std::uint32_t level) { return amdgcn_level::decode(level).target_id(); }

std::string flag_for(code_level device) {
  const amdgcn_level card = amdgcn_level::decode(device.level);
  return card.is_known() ? "amd_gpu_" + card.processor_name() : "hip";
}

std::string why_none_runs(std::span<const code_level> built, code_level device) {
  const auto too_new = std::ranges::find_if(built, [&](code_level code) { return suits_hardware(code, device); });
  if (too_new != built.end())
    return fmt::format("has AMD GPU code for {}, which needs ROCm 6.4: update ROCm, or build with -fsycl-targets={}",
                       level_name(too_new->level), flag_for(device));
  std::vector<std::string> names;
  for (const code_level code : built) names.push_back(level_name(code.level));
  return fmt::format("has AMD GPU code for {}, but the card is {}{}", fmt::join(names, ", "), level_name(device.level),
                     amdgcn_level::decode(device.level).is_known() ? ": build with -fsycl-targets=" + flag_for(device)
                                                                   : ", which Falx cannot build for");
}

} // namespace

constinit const target_descriptor amdgcn_target{.id = target::amdgcn,
                                                .name = "amdgcn",
                                                .code_name = "AMD GPU code",
                                                .summary_lists_levels = true,
                                                .runs_on = runs_on,
                                                .is_better = is_better,
                                                .level_name = level_name,
                                                .flag_for = flag_for,
                                                .why_none_runs = why_none_runs};

} // namespace falx::image

#include "selection/code_choice.hpp"

#include "selection/architecture.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::selection {
namespace {

image::code_level required_by(const image::code& code) { return {code.level, code.isa_version}; }

/// A number that the description leaves open is taken from `wanted`, so that it matches whatever the target's rules.
image::code_level offered_by(const device_description& device, image::code_level wanted) {
  return {device.level == any_level ? wanted.level : device.level,
          device.isa_version == any_level ? wanted.isa_version : device.isa_version};
}

/// Whether the code was built for devices of this kind, at whatever level.
bool is_meant_for(const image::code& code, const device_description& device) {
  return code.target == device.target->id &&
         code.architectures.contains(static_cast<std::uint32_t>(architecture_of(device)));
}

} // namespace

const image::code* best_code(const image::kernel& kernel, const device_description& device) {
  const image::target_descriptor& target = *device.target;
  const image::code* best = nullptr;
  for (const image::code& code : kernel.codes) {
    const image::code_level required = required_by(code);
    if (!is_meant_for(code, device) || !target.runs_on(required, offered_by(device, required))) continue;
    if (best == nullptr || target.is_better(required, required_by(*best))) best = &code;
  }
  return best;
}

std::string why_no_code(const image::kernel& kernel, const device_description& device) {
  if (kernel.unfinished) return "calls into other files and was never finished: link the program with falx++";

  const image::target_descriptor& target = *device.target;
  const image::code_level offered{device.level, device.isa_version};
  std::vector<image::code_level> built;
  for (const image::code& code : kernel.codes)
    if (is_meant_for(code, device)) built.push_back(required_by(code));
  const auto suits_hardware = [&](image::code_level code) { return target.runs_on({code.level, 0}, offered); };
  if (std::ranges::any_of(built, suits_hardware)) return target.why_none_runs(built, offered);

  for (const image::omission& omission : kernel.omissions) {
    if (omission.target != target.id) continue;
    if (!built.empty())
      return fmt::format("has no {} for {}: {}", target.code_name, target.level_name(device.level), omission.reason);
    // The recorded reason would deny that the device has a size which it now lists.
    if (omission.reason.starts_with("it requires sub-groups of") &&
        std::ranges::count(device.limits.sub_group_sizes, kernel.required_sub_group_size) != 0)
      return fmt::format("was built by an older Falx, which made no {} for sub-groups of {}: build it again",
                         target.code_name, kernel.required_sub_group_size);
    return fmt::format("could not be compiled to {}: {}", target.code_name, omission.reason);
  }
  if (!built.empty()) return target.why_none_runs(built, offered);
  return fmt::format("has no {}: build with -fsycl-targets={}", target.code_name, target.flag_for(offered));
}

} // namespace falx::selection

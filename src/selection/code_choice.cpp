#include "selection/code_choice.hpp"

#include <fmt/core.h>

namespace falx::selection {
namespace {

struct target_words {
  std::string_view code;
  std::string_view flag_value;
};

target_words words_for(image::target target) {
  constexpr target_words words[] = {{"CPU code", "native_cpu"}, {"PTX", "nvptx64-nvidia-cuda"}, {"SPIR-V", "spir64"}};
  return words[static_cast<unsigned>(target)];
}

std::string dotted(std::uint32_t version) { return fmt::format("{}.{}", version / 10, version % 10); }

/// `oldest` is the least demanding code of the device's target.
std::string why_too_new(const image::code& oldest, const device_description& device) {
  if (device.target == image::target::host)
    return "has CPU code only for newer processors: build with -fsycl-targets=native_cpu and no -march";
  if (device.target == image::target::spirv)
    return fmt::format("has SPIR-V {}, but the driver takes only {}: update the driver", dotted(oldest.level),
                       dotted(device.level));
  if (oldest.level > device.level)
    return fmt::format("has PTX for sm_{} and newer, but the card is sm_{}: build with -fsycl-targets=nvidia_gpu_sm_{}",
                       oldest.level, device.level, device.level);
  return fmt::format("has PTX {}, but the driver knows only PTX {}: update the driver, or build for an older card with "
                     "-fsycl-targets=nvptx64-nvidia-cuda",
                     dotted(oldest.isa_version), dotted(device.isa_version));
}

} // namespace

const image::code* best_code(const image::kernel& kernel, const device_description& device) {
  const image::code* best = nullptr;
  for (const image::code& code : kernel.codes) {
    const bool runs =
        code.target == device.target && code.level <= device.level && code.isa_version <= device.isa_version;
    if (runs && (best == nullptr || code.level > best->level)) best = &code;
  }
  return best;
}

std::string why_no_code(const image::kernel& kernel, const device_description& device) {
  if (kernel.unfinished) return "calls into other files and was never finished: link the program with falx++";

  const image::code* oldest = nullptr;
  for (const image::code& code : kernel.codes)
    if (code.target == device.target && (oldest == nullptr || code.level < oldest->level)) oldest = &code;
  if (oldest != nullptr) return why_too_new(*oldest, device);

  const auto [code, flag_value] = words_for(device.target);
  for (const image::omission& omission : kernel.omissions)
    if (omission.target == device.target) return fmt::format("could not be compiled to {}: {}", code, omission.reason);
  return fmt::format("has no {}: build with -fsycl-targets={}", code, flag_value);
}

} // namespace falx::selection

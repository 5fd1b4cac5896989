#include "image/amdgcn_levels.hpp"
#include "targets/architectures.hpp"
#include "targets/descriptor.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::targets {
namespace {

using image::amdgcn_level;
using image::amdgcn_processor;
using image::amdgcn_setting;

/// What plain `hip` builds: the data-centre processors, and the families RDNA 2, 3 and 4.
constexpr amdgcn_level default_levels[] = {{0x900}, {0x906},        {0x908},        {0x90a},       {0x942},
                                           {0x950}, {0x1030, true}, {0x1100, true}, {0x1200, true}};

/// Drops the settings of features that the processor lacks, since no card of its kind would run such code.
spelling without_absent_features(amdgcn_level asked) {
  const amdgcn_processor& processor =
      *std::ranges::find(image::amdgcn_processors(), asked.processor, &amdgcn_processor::number);
  amdgcn_level built = asked;
  if (!processor.has_xnack) built.xnack = amdgcn_setting::any;
  if (!processor.has_sramecc) built.sramecc = amdgcn_setting::any;
  if (built.encode() == asked.encode()) return {built.encode()};
  return {built.encode(), fmt::format("{} names a feature that the processor lacks: building for {}", asked.target_id(),
                                      built.target_id())};
}

std::optional<spelling> recognise(std::string_view name) {
  for (const std::string_view known : {"hip", "rocm", "amdgcn", "amdgcn-amd-amdhsa", "amdgcn-amd-amdhsa-sycldevice"})
    if (name == known) return spelling{};

  for (const std::string_view prefix :
       {"hip:", "rocm:", "hip.integrated-multipass:", "hip.explicit-multipass:", "amd_gpu_", "amdgcn-amd-amdhsa--"})
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  const std::optional<amdgcn_level> level = amdgcn_level::parse(name);
  if (!level || !level->is_known()) return std::nullopt;
  return without_absent_features(*level);
}

std::string processor_name(unsigned level) { return amdgcn_level::decode(level).processor_name(); }

/// Such as "__gfx90a__" and "__GFX9__".
std::array<std::string, 2> processor_macros(amdgcn_level level) {
  std::string name = level.processor_name();
  std::ranges::replace(name, '-', '_');
  return {"__" + name + "__", fmt::format("__GFX{:x}__", level.processor >> 8)};
}

macro_values macros(unsigned encoded) {
  macro_values values{{"__AMDGCN__", "1"}, {"__AMDGPU__", "1"}, {"__AMD__", "1"}};
  for (const amdgcn_processor& each : image::amdgcn_processors())
    for (const std::string& name : processor_macros({each.number})) values[name] = "";
  for (const amdgcn_processor& each : image::amdgcn_processors())
    if (each.family != 0) values[processor_macros({each.family, true})[0]] = "";

  const amdgcn_level level = amdgcn_level::decode(encoded);
  for (const std::string& name : processor_macros(level)) values[name] = "1";
  for (const char* name : {"__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"})
    values[name] = std::to_string(level.wavefront_size());
  return values;
}

} // namespace

descriptor describe_amdgcn() {
  std::vector<unsigned> levels;
  for (const amdgcn_level level : default_levels) levels.push_back(level.encode());
  return {.id = image::target::amdgcn,
          .spellings = "hip (amdgcn-amd-amdhsa), hip:gfxNNN (amd_gpu_gfxNNN)",
          .recognise = recognise,
          .built_by_default = false,
          .default_levels = levels,
          .macros = macros,
          .dialect = {.triple = "amdgcn-amd-amdhsa",
                      .processor = processor_name,
                      .intrinsic_prefix = "amdgcn",
                      .asm_constraints = "vsa"},
          .architectures = {onwards_from(architecture::amd_gpu_gfx900)}};
}

} // namespace falx::targets

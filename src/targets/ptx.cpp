#include "image/ptx_abi.hpp"
#include "support/llvm_versions.hpp"
#include "targets/architectures.hpp"
#include "targets/descriptor.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::targets {
namespace {

/// The compute capabilities that Falx builds for, from the oldest with independent thread scheduling.
constexpr unsigned known_levels[] = {70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121};
constexpr unsigned older_levels[] = {50, 52, 53, 60, 61, 62};

/// Whether the name is "sm_NN" or "compute_NN" for this level, with or without the suffix of an architecture variant.
bool names_level(std::string_view name, unsigned level) {
  name = name.substr(0, name.find_last_not_of("af") + 1);
  return name == fmt::format("sm_{}", level) || name == fmt::format("compute_{}", level);
}

/// The driver compiles an earlier level's PTX for a later GPU.
spelling nearest_buildable(unsigned level) {
  if (std::ranges::count(llvm_versions::ptx_missing_levels, level) == 0) return {level};
  const unsigned earlier = *std::prev(std::ranges::find(known_levels, level));
  return {earlier, fmt::format("LLVM {} does not know sm_{}: building for sm_{}, whose PTX runs on that GPU too",
                               llvm_versions::major, level, earlier)};
}

std::optional<spelling> recognise(std::string_view name) {
  for (const std::string_view known :
       {"cuda", "ptx", "nvptx64", "nvptx64-nvidia-cuda", "nvptx64-nvidia-cuda-sycldevice"})
    if (name == known) return spelling{};

  for (const std::string_view prefix :
       {"cuda:", "cuda.integrated-multipass:", "cuda.explicit-multipass:", "nvidia_gpu_"})
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  for (const unsigned level : known_levels)
    if (names_level(name, level)) return nearest_buildable(level);
  for (const unsigned level : older_levels)
    if (names_level(name, level))
      return spelling{image::ptx_oldest_level,
                      fmt::format("sm_{} is older than Falx supports: building for sm_{} and later", level,
                                  image::ptx_oldest_level)};
  return std::nullopt;
}

macro_values macros(unsigned level) {
  return {{"__NVPTX__", "1"}, {"__PTX__", "1"}, {"__SYCL_CUDA_ARCH__", std::to_string(level * 10)}};
}

/// The level limits the built-ins and the PTX version does not, because the lowering raises that as a kernel needs. A
/// built-in lists each level and version that has it, and Clang 21's lists stop short of its back end's newest. So the
/// earlier ones are given too.
std::vector<std::string> features(unsigned level) {
  std::vector<std::string> names{"ptx87", fmt::format("ptx{}", llvm_versions::ptx_newest_isa_version)};
  for (const unsigned each : known_levels)
    if (each <= level) names.push_back(fmt::format("sm_{}", each));
  return names;
}

} // namespace

descriptor describe_ptx() {
  return {.id = image::target::ptx,
          .spellings = "cuda (nvptx64-nvidia-cuda), cuda:sm_NN (nvidia_gpu_sm_NN)",
          .recognise = recognise,
          .default_levels = {image::ptx_oldest_level},
          .macros = macros,
          .dialect = {.triple = "nvptx64-nvidia-cuda",
                      .features = features,
                      .intrinsic_prefix = "nvvm",
                      .asm_constraints = "rbchlfdq",
                      .header = "sycl/detail/ptx/functions.hpp"},
          .architectures = {only(architecture::unknown), onwards_from(architecture::nvidia_gpu_sm_70)}};
}

} // namespace falx::targets

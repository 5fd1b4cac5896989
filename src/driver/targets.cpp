#include "driver/targets.hpp"

#include "image/host_abi.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace falx::driver {
namespace {

using names = std::initializer_list<llvm::StringRef>;

constexpr const char* known_targets =
    "host (native_cpu, omp), host:baseline, host:avx2, host:avx512, cuda (nvptx64-nvidia-cuda), cuda:sm_NN "
    "(nvidia_gpu_sm_NN), opencl (spir64, spir64_x86_64) and all (generic)";

/// The compute capabilities that LLVM builds for, from the oldest with independent thread scheduling.
constexpr unsigned known_ptx_levels[] = {70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121};

bool starts_with_any(llvm::StringRef name, names prefixes) {
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

bool add_host(llvm::StringRef name, target_set& targets) {
  using image::host_level;
  for (const auto& [level_name, level] : {std::pair{"host:baseline", host_level::baseline},
                                          {"host:avx2", host_level::avx2},
                                          {"host:avx512", host_level::avx512}})
    if (name == level_name) {
      targets.host_levels.insert(static_cast<unsigned>(level));
      return true;
    }
  return llvm::is_contained(names{"host", "cpu", "native_cpu", "omp", "omp.accelerated", "omp.library-only"}, name);
}

bool add_ptx(llvm::StringRef name, target_set& targets, std::vector<std::string>& warnings) {
  if (llvm::is_contained(names{"cuda", "ptx", "nvptx64", "nvptx64-nvidia-cuda", "nvptx64-nvidia-cuda-sycldevice"},
                         name))
    return targets.ptx = true;

  for (const char* prefix : {"cuda:", "cuda.integrated-multipass:", "cuda.explicit-multipass:", "nvidia_gpu_"})
    name.consume_front(prefix);
  unsigned level = 0;
  if (!(name.consume_front("sm_") || name.consume_front("compute_")) || name.rtrim("af").getAsInteger(10, level))
    return false;
  if (llvm::is_contained({50, 52, 53, 60, 61, 62}, level)) {
    warnings.push_back(
        fmt::format("sm_{} is older than Falx supports: building for sm_{} and later", level, known_ptx_levels[0]));
    level = known_ptx_levels[0];
  }
  if (!llvm::is_contained(known_ptx_levels, level)) return false;
  targets.ptx_levels.insert(level);
  return targets.ptx = true;
}

bool add_spirv(llvm::StringRef name, target_set& targets) {
  const bool known = llvm::is_contained(names{"opencl", "spirv", "spirv64", "spir64", "spir64_x86_64", "spir64_gen"},
                                        name.split("-unknown").first);
  if (!known && !name.starts_with("intel_gpu_")) return false;
  return targets.spirv = true;
}

bool is_lacking(llvm::StringRef name) {
  return name == "hip" || starts_with_any(name, {"hip:", "hip.", "rocm", "gfx", "amdgcn", "amd_gpu_", "spir64_fpga"});
}

} // namespace

void target_set::add(std::string_view list, std::string_view origin, std::vector<std::string>& warnings) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(llvm::StringRef(list), parts, ",;");
  for (const llvm::StringRef part : parts) {
    std::string name = part.lower();
    std::erase_if(name, [](char letter) { return llvm::isSpace(letter) || letter == '"' || letter == '\''; });
    if (name.empty()) continue;
    named = true;
    if (name == "all" || name == "generic")
      ptx = spirv = true;
    else if (is_lacking(name))
      warnings.push_back(fmt::format("Falx has no target '{}' (in {}): building without it", name, origin));
    else if (!add_host(name, *this) && !add_ptx(name, *this, warnings) && !add_spirv(name, *this))
      throw usage_error(fmt::format("unknown target '{}' in {}; the targets are {}", name, origin, known_targets));
  }
}

std::vector<std::string> target_set::plugin_options() const {
  std::vector<std::string> words{fmt::format("ptx={:d}", ptx || !named), fmt::format("spirv={:d}", spirv || !named)};
  for (const unsigned level : ptx_levels) words.push_back(fmt::format("ptx_levels={}", level));
  for (const auto level : {image::host_level::avx2, image::host_level::avx512})
    if (host_levels.empty() || host_levels.contains(static_cast<unsigned>(level)))
      words.push_back(fmt::format("host_levels={}", static_cast<unsigned>(level)));
  return words;
}

} // namespace falx::driver

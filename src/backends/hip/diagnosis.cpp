#include "backends/hip/diagnosis.hpp"

#include "backends/common/system.hpp"
#include "image/amdgcn_levels.hpp"
#include "selection/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

namespace falx::backends::hip {
namespace {

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }
bool may_open(const std::string& path) { return access(path.c_str(), R_OK | W_OK) == 0; }

/// Each line of a node's properties is a name and a number.
std::uint64_t property_of(const std::string& path, std::string_view wanted) {
  std::ifstream file(path);
  std::string name;
  for (std::uint64_t value = 0; file >> name >> value;)
    if (name == wanted) return value;
  return 0;
}

/// The kernel writes gfx90a as 90010, with two decimal digits for each part.
std::uint16_t processor_of(std::uint64_t version) {
  const std::uint64_t major = version / 10000;
  return major / 10 << 12 | major % 10 << 8 | version / 100 % 100 << 4 | version % 100;
}

/// ROCm takes three numbers with dots between them, and nothing after them.
bool is_version(const char* text) {
  unsigned parts[3] = {};
  char rest = 0;
  return std::sscanf(text, "%u.%u.%u%c", &parts[0], &parts[1], &parts[2], &rest) == 3;
}

bool has_usable_gpu(const system_facts& system) {
  return std::ranges::any_of(system.processors,
                             [](std::uint16_t processor) { return image::amdgcn_level{processor}.is_known(); });
}

} // namespace

system_facts inspect_system(const std::string& root) {
  system_facts facts{.kfd_exists = exists(root + "/dev/kfd")};
  std::vector<std::string> render_nodes;
  for (const std::string& node : paths_matching(root + "/sys/class/kfd/kfd/topology/nodes/*/properties")) {
    const std::uint64_t version = property_of(node, "gfx_target_version");
    if (version == 0) continue;
    facts.processors.push_back(processor_of(version));
    const std::string file = fmt::format("{}/dev/dri/renderD{}", root, property_of(node, "drm_render_minor"));
    if (exists(file)) render_nodes.push_back(file);
  }
  if (facts.kfd_exists && !may_open(root + "/dev/kfd"))
    facts.forbidden_file = root + "/dev/kfd";
  else if (!render_nodes.empty() && std::ranges::none_of(render_nodes, may_open))
    facts.forbidden_file = render_nodes.front();
  return facts;
}

selection::driver_problem diagnose_missing_kfd(const system_facts& system) {
  if (has_usable_gpu(system))
    return {"there is no /dev/kfd",
            "start the container with its GPUs (docker run --device /dev/kfd --device /dev/dri)", true};
  return {"no driver for AMD GPUs (there is no /dev/kfd)",
          "none is needed without an AMD GPU; with one, load the amdgpu kernel module and install ROCm"};
}

selection::driver_problem diagnose_library(std::string_view reason, const system_facts& system) {
  const bool present = has_usable_gpu(system);
  if (reason.find("undefined symbol") != std::string_view::npos)
    return {fmt::format("this libamdhip64 is not one that Falx knows ({})", reason), "install ROCm 5, 6 or 7", present};
  return {fmt::format("no HIP runtime ({})", reason),
          fmt::format("{}install ROCm's (hip-runtime-amd), or set ROCM_PATH to its folder",
                      present ? "" : "none is needed without an AMD GPU; with one, "),
          present};
}

selection::driver_problem diagnose_start(const failed_start& start, const masks& given, const system_facts& system) {
  const auto problem = [&](std::string_view what, std::string remedy, bool hardware_present) {
    return selection::driver_problem{fmt::format("{}: {}", what, start.result), std::move(remedy), hardware_present};
  };
  const bool present = !system.processors.empty();
  if (!system.forbidden_file.empty())
    return problem(fmt::format("no permission to open {}", system.forbidden_file),
                   "join the group that owns that file (usually render or video) and log in again, or ask the job "
                   "scheduler for a GPU",
                   true);
  if (present && !system.kfd_exists) return diagnose_missing_kfd(system);
  if (start.version_override != nullptr && !is_version(start.version_override))
    return problem(
        fmt::format("ROCm refuses HSA_OVERRIDE_GFX_VERSION=\"{}\"", selection::excerpt(start.version_override)),
        "unset it, or write three numbers and nothing else, such as 10.3.0 for gfx1030", present);
  if (const auto masked = given.shortfall(0); masked && present) return *masked;
  if (present)
    return problem(fmt::format("HIP does not take the {} GPU", image::amdgcn_level{system.processors[0]}.target_id()),
                   "see what rocminfo says; the card may need another ROCm, or HSA_OVERRIDE_GFX_VERSION", true);
  if (start.card_on_bus && !system.kfd_exists)
    return problem("the amdgpu kernel module is not loaded", "run `modprobe amdgpu` as root, or reboot", true);
  return problem("the HIP runtime finds no GPU", "if there is one, see what rocminfo says", false);
}

} // namespace falx::backends::hip

#pragma once

#include "backends/discovery.hpp"
#include "stand_in/stand_in.hpp"
#include "stand_in_common/back_end_checks.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace falx::backends {

using extents = std::array<std::uint64_t, 3>;

/// A PTX module with its patch sites.
struct sample_ptx {
  /// Makes a site of every placeholder below that the text holds.
  sample_ptx(const char* module) : text(module) {
    using image::patch_kind;
    const image::launch_value group_width{image::value_source::group_size, 0, 4};
    const image::patch_site known[] = {{patch_kind::isa_version, 0, "7.7"},
                                       {patch_kind::level, 0, "70"},
                                       {patch_kind::launch_bounds, 0, "{"},
                                       {patch_kind::launch_constant, 0, "// width", group_width, "%r1"},
                                       {patch_kind::grid_dependency_trigger, 0, "// trigger"},
                                       {patch_kind::grid_dependency_wait, 0, "// wait"}};
    for (std::uint32_t offset = 0; offset < text.size(); ++offset)
      for (const image::patch_site& site : known)
        if (text.substr(offset).starts_with(site.placeholder)) sites.emplace_back(site).offset = offset;
  }

  std::string_view text;
  std::vector<image::patch_site> sites;
};

inline constexpr const char* ptx = ".version 7.7\n.visible .entry first()\n{\n}";
inline constexpr const char* waiting = ".version 7.7\n.target sm_70\n.visible .entry first()\n{\n// wait\n}";
inline constexpr const char* triggering =
    ".version 7.7\n.target sm_70\n.visible .entry first()\n{\n// trigger\n// wait\n// wait\n}";
inline constexpr const char* noalias_ptx = "// noalias\n.version 7.7\n.visible .entry first()\n{\n}";

/// The code that the compiler would make of the module for such a kernel.
inline image::code code_of(image::kernel_kind kind, sample_ptx module, image::ptx_flags flags = {}) {
  if (kind != image::kernel_kind::nd_range)
    std::erase_if(module.sites, [](const auto& site) { return site.kind == image::patch_kind::launch_bounds; });
  return {.level = 70, .isa_version = 77, .symbol = "first", .flags = flags.encode(), .patch_sites = module.sites};
}

/// How often the driver has had that call since its calls were last taken.
inline auto calls_of(const char* name) { return std::ranges::count(stand_in_cuda::take_calls(), name); }

inline std::unique_ptr<loaded_kernel> load(device& gpu, image::kernel_kind kind, const char* module = ptx,
                                           std::uint8_t items_per_thread = 1) {
  return gpu.load({{.kind = kind}, code_of(kind, module, {items_per_thread}), module});
}

/// A range kernel with three pointers, of which it writes through the second. Its alternative is `noalias_ptx`.
inline std::unique_ptr<loaded_kernel> load_with_noalias_version(device& gpu) {
  const std::string_view modules[] = {ptx, noalias_ptx};
  image::code code = code_of(image::kernel_kind::range, ptx);
  code.alternatives = {{1, {}, {{0, false}, {8, true}, {16, false}}}};
  return gpu.load({{.kind = image::kernel_kind::range}, code, ptx, nullptr, modules});
}

/// Two GPUs. Every test must leave the driver with nothing.
struct cuda_back_end : testing::Test {
  cuda_back_end() {
    setenv("STAND_IN_CUDA_GPUS", "2", 1);
    unsetenv("CUDA_VISIBLE_DEVICES");
    found = cuda::discover();
  }
  ~cuda_back_end() override {
    found = {};
    stand_in_cuda::fail("");
    stand_in_cuda::set_kernel_registers(32);
    stand_in_cuda::take_launches();
    stand_in_cuda::take_calls();
    EXPECT_EQ(stand_in_cuda::live(), stand_in_cuda::live_objects{});
  }
  device& gpu(std::size_t index = 0) { return *found.devices.at(0).at(index); }

  std::vector<stand_in_cuda::launch> launches_of(loaded_kernel& kernel, extents global, extents local = {}) {
    const char arguments = 0;
    gpu().open_stream(0)->run({&kernel, &arguments, global, local, 0});
    return stand_in_cuda::take_launches();
  }

  discovery found;
};

} // namespace falx::backends

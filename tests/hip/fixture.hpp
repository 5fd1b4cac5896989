#pragma once

#include "backends/common/grid_plan.hpp"
#include "backends/discovery.hpp"
#include "image/amdgcn_abi.hpp"
#include "stand_in/stand_in.hpp"
#include "stand_in_common/back_end_checks.hpp"

#include <gmock/gmock.h>

#include <map>

namespace falx::backends {

using variables = std::map<std::string, std::string>;

/// Discovers a CDNA card and an RDNA card, unless the variables say otherwise.
inline discovery discover_with(variables given = {}) {
  given.insert({"STAND_IN_HIP_GPUS", "gfx90a:sramecc+:xnack-,gfx1100"});
  for (const char* name :
       {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "HSA_OVERRIDE_GFX_VERSION"})
    unsetenv(name);
  for (const auto& [name, value] : given) setenv(name.c_str(), value.c_str(), 1);
  discovery found = hip::discover();
  for (const auto& [name, value] : given) unsetenv(name.c_str());
  return found;
}

/// The calls with that prefix since the calls were last taken.
inline std::vector<std::string> calls_like(const char* prefix) {
  std::vector<std::string> calls = stand_in_hip::take_calls();
  std::erase_if(calls, [&](const std::string& call) { return !call.starts_with(prefix); });
  return calls;
}

/// Each kernel takes an int. Every test must leave the driver with nothing.
struct hip_back_end : testing::Test {
  struct seen_launch {
    std::string symbol;
    extents blocks;
    extents block_size;
    unsigned local_bytes;
    int argument;
    image::amdgcn_launch shape;
  };

  hip_back_end() {
    stand_in_hip::set_executor([this](const void*, const char* symbol, const unsigned* blocks, const unsigned* size,
                                      unsigned local_bytes, void** parameters) {
      launches.push_back({symbol,
                          {blocks[0], blocks[1], blocks[2]},
                          {size[0], size[1], size[2]},
                          local_bytes,
                          *static_cast<int*>(parameters[0]),
                          *static_cast<image::amdgcn_launch*>(parameters[1])});
      if (kernel_body) kernel_body(launches.back());
      return 0;
    });
    stand_in_hip::take_calls();
  }
  ~hip_back_end() override {
    found = {};
    stand_in_hip::set_executor({});
    stand_in_hip::fail("");
    EXPECT_EQ(stand_in_hip::live_objects(), 0);
  }

  device& gpu(std::size_t index = 0) { return *found.devices.at(0).at(index); }

  std::unique_ptr<loaded_kernel> load(image::kernel_kind kind, const char* symbol = "first", std::uint64_t flags = 0) {
    return gpu().load(
        {{.name = symbol, .kind = kind, .argument_bytes = sizeof(int)}, {.symbol = symbol, .flags = flags}, code});
  }

  static void run(stream& where, loaded_kernel& kernel, int argument = 0) {
    where.run({&kernel, &argument, {1, 1, 1}, {1, 1, 1}, 0});
  }

  std::string code = stand_in_hip::code_object("gfx90a", {"first", "second"});
  discovery found = discover_with();
  std::vector<seen_launch> launches;
  std::function<void(const seen_launch&)> kernel_body;
};

} // namespace falx::backends

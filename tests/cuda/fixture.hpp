#pragma once

#include "backends/discovery.hpp"
#include "stand_in/stand_in.hpp"
#include "support/throws.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace falx::backends {

using extents = std::array<std::uint64_t, 3>;

using std::string_view_literals::operator""sv;

inline constexpr auto ptx = ".version 7.7\n.visible .entry first()\n{\n}"sv;
inline constexpr auto waiting = ".version 7.7\n.target sm_70\n.visible .entry first()\n{\n// falx-await\n}"sv;
inline constexpr auto leading =
    ".version 8.1\n.target sm_80\n.visible .entry first()\n{\n// falx-prelude\n// falx-await\n// falx-await\n}"sv;
inline constexpr auto two_versions = ".version 7.7\n.visible .entry first()\n{\n}\0"
                                     "// falx-apart r0 w8 r16\n.version 7.7\n.visible .entry first()\n{\n}"sv;

/// How often the driver has had that call since its calls were last taken.
inline auto calls_of(const char* name) { return std::ranges::count(stand_in_cuda::take_calls(), name); }

inline std::unique_ptr<loaded_kernel> load(device& gpu, image::kernel_kind kind, std::string_view module = ptx,
                                           std::uint8_t items_per_thread = 1) {
  return gpu.load({{.kind = kind}, {.symbol = "first", .flags = image::ptx_flags{items_per_thread}.encode()}, module});
}

inline std::shared_ptr<std::byte[]> allocate(device& gpu, std::size_t size, memory_kind kind = memory_kind::device) {
  const auto release = [&gpu, kind, size](std::byte* memory) {
    // As the runtime's pool does, since the driver may have refused the context and not the memory.
    if (test::throws(sycl::errc::runtime, "cuCtx", [&] { gpu.release(kind, memory, size); }))
      gpu.release(kind, memory, size);
  };
  return {static_cast<std::byte*>(gpu.allocate(kind, size, 1)), release};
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

// CPU code. A level is a `host_level`.

#include "image/host_abi.hpp"
#include "image/ordered_levels.hpp"

namespace falx::image {
namespace {

std::string level_name(std::uint32_t level) {
  switch (static_cast<host_level>(level)) {
  case host_level::baseline: return "baseline";
  case host_level::neon: return "neon";
  case host_level::avx2: return "avx2";
  case host_level::avx512: return "avx512";
  }
  return std::to_string(level);
}

std::string why_none_runs(std::span<const code_level> /*built*/, code_level /*device*/) {
  return "has CPU code only for newer processors: build with -fsycl-targets=native_cpu and no -march";
}

} // namespace

constinit const target_descriptor host_target{.id = target::host,
                                              .name = "host",
                                              .code_name = "CPU code",
                                              .uses_modules = false,
                                              .runs_on = ordered_levels::runs_on,
                                              .is_better = ordered_levels::is_better,
                                              .level_name = level_name,
                                              .flag_for = [](code_level) -> std::string { return "native_cpu"; },
                                              .why_none_runs = why_none_runs};

} // namespace falx::image

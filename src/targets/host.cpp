#include "image/host_abi.hpp"
#include "targets/architectures.hpp"
#include "targets/descriptor.hpp"

namespace falx::targets {
namespace {

using image::host_level;

constexpr unsigned number(host_level level) { return static_cast<unsigned>(level); }

std::optional<spelling> recognise(std::string_view name) {
  if (name == "host:baseline") return spelling{number(host_level::baseline)};
  if (name == "host:neon") return spelling{number(host_level::neon)};
  if (name == "host:avx2") return spelling{number(host_level::avx2)};
  if (name == "host:avx512") return spelling{number(host_level::avx512)};
  for (const std::string_view known : {"host", "cpu", "native_cpu", "omp", "omp.accelerated", "omp.library-only"})
    if (name == known) return spelling{};
  return std::nullopt;
}

} // namespace

descriptor describe_host() {
  return {.id = image::target::host,
          .spellings = "host (native_cpu, omp), host:baseline, host:avx2, host:avx512, host:neon",
          .recognise = recognise,
          // Baseline code is built whatever the levels are. Those of another architecture than the host's are ignored.
          .default_levels = {number(host_level::neon), number(host_level::avx2), number(host_level::avx512)},
          .macros = [](unsigned /*level*/) { return macro_values{{"__SYCL_NATIVE_CPU__", "1"}}; },
          .architectures = {only(architecture::x86_64), only(architecture::aarch64)}};
}

} // namespace falx::targets

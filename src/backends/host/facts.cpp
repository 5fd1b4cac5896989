#include "backends/host/facts.hpp"

#include "backends/host/architecture.hpp"
#include "support/optimisations.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace falx::backends::host {
namespace {

using image::host_level;

/// Local memory is ordinary memory here. This much covers what any GPU offers, and stays in a core's own cache.
constexpr std::uint64_t local_memory_bytes = 256 << 10;
constexpr std::uint64_t max_argument_bytes = 1 << 20;

/// Returns the highest clock rate. A virtual machine has no frequency driver, so there it returns the present rate.
std::uint32_t clock_mhz() {
  if (double khz = 0; std::ifstream("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq") >> khz)
    return static_cast<std::uint32_t>(khz / 1000);
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);)
    if (line.starts_with("cpu MHz")) return std::strtoul(&line[line.find(':') + 1], nullptr, 10);
  return 0;
}

image::aspect_mask aspects() {
  using enum sycl::aspect;
  image::aspect_mask mask = 0;
  for (const sycl::aspect each :
       {cpu, host_debuggable, fp16, fp64, atomic64, queue_profiling, usm_device_allocations, usm_host_allocations,
        usm_atomic_host_allocations, usm_shared_allocations, usm_atomic_shared_allocations, usm_system_allocations})
    mask |= image::bit(each);
  for (const sycl::aspect each : {ext_oneapi_fragment, ext_oneapi_chunk, ext_oneapi_tangle, ext_oneapi_ballot_group,
                                  ext_oneapi_fixed_size_group, ext_oneapi_tangle_group, ext_oneapi_opportunistic_group})
    mask |= image::bit(each);
  return mask;
}

selection::device_limits limits(host_level level, std::uint64_t memory_bytes) {
  constexpr std::uint64_t group = image::host_max_group_size;
  constexpr std::uint64_t groups = INT64_MAX;
  return {.max_group_size = group,
          .max_local_size = {group, group, group},
          .max_group_count = {groups, groups, groups},
          .sub_group_sizes = {std::begin(image::host_sub_group_sizes), std::end(image::host_sub_group_sizes)},
          .local_memory_bytes = local_memory_bytes,
          .max_allocation_bytes = memory_bytes,
          .max_argument_bytes = max_argument_bytes,
          .cache_bytes = largest_cache_bytes(),
          .cache_line_bytes = cache_line,
          .vector_bytes = vector_bytes(level)};
}

} // namespace

selection::device_description describe_device(host_level cap, std::uint64_t memory_bytes) {
  const processor_model model = identify_processor();
  const host_level level =
      enabled(support::optimisation::vector_code) ? std::min(model.level, cap) : host_level::baseline;
  return {.name = model.name,
          .vendor = model.vendor,
          .vendor_id = model.vendor_id,
          .version = image::host_target.level_name(static_cast<std::uint32_t>(level)),
          .driver_version = FALX_VERSION,
          .backend_version = FALX_VERSION,
          .type = selection::device_type::cpu,
          .memory_bytes = memory_bytes,
          .clock_mhz = clock_mhz(),
          .aspects = aspects(),
          .limits = limits(level, memory_bytes),
          .target = &image::host_target,
          .level = static_cast<std::uint32_t>(level)};
}

} // namespace falx::backends::host

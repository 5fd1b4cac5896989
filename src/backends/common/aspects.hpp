#pragma once

// The aspects that the GPUs of CUDA and HIP have in common.

#include "selection/device_description.hpp"

namespace falx::backends {

/// What every such GPU has, through its hardware or through Falx's own code for it.
inline constexpr image::aspect_mask warp_gpu_aspects = [] {
  using enum sycl::aspect;
  image::aspect_mask mask = 0;
  for (const sycl::aspect aspect :
       {gpu, fp16, fp64, atomic64, queue_profiling, usm_device_allocations, usm_host_allocations,
        usm_shared_allocations, ext_intel_free_memory, ext_oneapi_fragment, ext_oneapi_chunk, ext_oneapi_tangle,
        ext_oneapi_ballot_group, ext_oneapi_fixed_size_group, ext_oneapi_tangle_group, ext_oneapi_opportunistic_group})
    mask |= image::bit(aspect);
  return mask;
}();

/// The aspects that say which of the card's id and its memory's figures are known.
inline image::aspect_mask aspects_for(const selection::hardware_details& hardware) {
  using enum sycl::aspect;
  const auto when = [](std::uint64_t figure, sycl::aspect aspect) { return figure != 0 ? image::bit(aspect) : 0; };
  return when(hardware.device_id, ext_intel_device_id) | when(hardware.memory_clock_mhz, ext_intel_memory_clock_rate) |
         when(hardware.memory_bus_bits, ext_intel_memory_bus_width) |
         when(hardware.memory_bytes_per_second, ext_intel_max_mem_bandwidth);
}

} // namespace falx::backends

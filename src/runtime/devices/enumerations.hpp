#pragma once

// Conversions from selection's enumerations to SYCL's.

#include "selection/device_description.hpp"

#include <sycl/device.hpp>

namespace falx::detail {

inline sycl::info::device_type to_sycl(selection::device_type type) {
  using enum sycl::info::device_type;
  return std::array{gpu, cpu, accelerator}[static_cast<std::size_t>(type)];
}

inline sycl::info::partition_affinity_domain to_sycl(selection::affinity_domain domain) {
  using enum sycl::info::partition_affinity_domain;
  return std::array{numa, L4_cache, L3_cache, L2_cache, L1_cache}[static_cast<std::size_t>(domain)];
}

} // namespace falx::detail

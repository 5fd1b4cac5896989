#pragma once

// How a set of cores splits into sub-devices.

#include "backends/backend.hpp"
#include "backends/host/topology.hpp"

namespace falx::backends::host {

partition_support supported_partitions(const core_set& cores, const topology& layout);

/// The parts share no processor, and each keeps neighbouring processors together. Throws if the request cannot be met.
std::vector<core_set> split_cores(const core_set& cores, const topology& layout, const partition& request);

} // namespace falx::backends::host

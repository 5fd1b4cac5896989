#pragma once

// What the system reports about the processor.

#include "image/host_abi.hpp"
#include "selection/device_description.hpp"

namespace falx::backends::host {

/// The device's level is the processor's, or `cap` if that is lower. `make_device` fills in the compute units.
selection::device_description describe_device(image::host_level cap, std::uint64_t memory_bytes);

} // namespace falx::backends::host

#pragma once

#include "backends/backend.hpp"
#include "backends/hip/facts.hpp"

namespace falx::backends::hip {

std::unique_ptr<device> make_device(device_facts facts);

} // namespace falx::backends::hip

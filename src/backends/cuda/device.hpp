#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/managed_rules.hpp"

namespace falx::backends::cuda {

std::unique_ptr<device> make_device(CUdevice handle, selection::device_description description, managed_rules managed);

} // namespace falx::backends::cuda

#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/declarations.hpp"

namespace falx::backends::cuda {

std::unique_ptr<device> make_device(CUdevice handle, selection::device_description description);

} // namespace falx::backends::cuda

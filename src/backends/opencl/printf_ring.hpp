#pragma once

// OpenCL's side of a stream's `printf_buffer`.

#include "backends/common/printf_buffer.hpp"
#include "backends/opencl/driver.hpp"

namespace falx::backends::opencl {

class device;

std::unique_ptr<printf_buffer::ring> make_printf_ring(device& where);

} // namespace falx::backends::opencl

#pragma once

// HIP's side of a stream's `printf_buffer`.

#include "backends/common/printf_buffer.hpp"
#include "backends/hip/calls.hpp"

namespace falx::backends::hip {

/// The ring is ready for the next kernel in `stream`. The GPU must be current, and must outlive the result.
std::unique_ptr<printf_buffer::ring> make_printf_ring(device& owner, const context& where, hipStream_t stream);

} // namespace falx::backends::hip

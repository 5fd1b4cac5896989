#pragma once

// How a box of bytes becomes the driver's copies. The context must be current.

#include "backends/common/boxes.hpp"
#include "backends/cuda/staging.hpp"

namespace falx::backends::cuda {

/// The driver takes this much from pageable memory to the GPU without waiting for the stream.
inline constexpr std::uint64_t largest_asynchronous_upload = 64 << 10;

/// Whether the driver may hold the caller until the stream's earlier work has finished. It does so for copies between
/// two places in host memory, and for all but small uploads where one side is pageable.
bool waits_for_stream(const transfer& box);

/// Pinned memory through which one stream's small downloads to pageable memory pass. The driver takes the first half of
/// such a copy without blocking, so it runs right behind the kernel ahead, which saves 5 µs on an H200.
class download_buffer {
public:
  /// Starts to copy the box's source here, and returns where it will be. Returns null, having done nothing, for any
  /// other kind of copy.
  const void* start(const transfer& box, CUstream stream);

private:
  std::unique_ptr<void, destroy_with<&api::cuMemFreeHost>> m_pinned;
};

/// Large rows go through `stages`, unless that is null.
void copy_box(const transfer& box, CUstream stream, staging* stages);

} // namespace falx::backends::cuda

#include "backends/cuda/copies.hpp"

#include "backends/cuda/place.hpp"
#include "support/optimisations.hpp"

namespace falx::backends::cuda {
namespace {

constexpr std::uint64_t max_pitch = 0x7fffffff;

bool driver_takes(const transfer& box, const std::array<std::uint64_t, 2>& pitch) {
  return pitch[0] <= max_pitch && (box.extent[2] == 1 || pitch[1] % pitch[0] == 0);
}

CUDA_MEMCPY3D::side side_of(const transfer& box, const void* start, const std::array<std::uint64_t, 2>& pitch) {
  return {.memory_type = CU_MEMORYTYPE_UNIFIED,
          .device = address_of(start),
          .pitch = pitch[0],
          .height = box.extent[2] == 1 ? box.extent[1] : pitch[1] / pitch[0]};
}

} // namespace

bool waits_for_stream(const transfer& box) {
  const place to = place_of(box.destination);
  if (to == place::pageable) return true;
  const place from = place_of(box.source);
  if (from != place::pageable) return from == place::pinned && to == place::pinned;
  return to == place::pinned || !is_one_row(box) || box.extent[0] > largest_asynchronous_upload;
}

const void* download_buffer::start(const transfer& box, CUstream stream) {
  constexpr std::size_t capacity = 16 << 10;
  if (!is_one_row(box) || box.extent[0] > capacity || !enabled(support::optimisation::staged_copies) ||
      place_of(box.destination) != place::pageable || place_of(box.source) != place::device)
    return nullptr;
  if (m_pinned == nullptr) {
    const relaxed_capture_scope relaxed;
    void* pinned = nullptr;
    const CUresult result = driver().cuMemHostAlloc(&pinned, capacity, CU_MEMHOSTALLOC_PORTABLE);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) return nullptr;
    check(result, "cuMemHostAlloc");
    m_pinned.reset(pinned);
  }
  FALX_CUDA(cuMemcpyAsync, address_of(m_pinned.get()), address_of(box.source), box.extent[0], stream);
  return m_pinned.get();
}

void copy_box(const transfer& box, CUstream stream, staging* stages) {
  if (is_one_row(box)) {
    if (stages == nullptr || !stages->copy(box.destination, box.source, box.extent[0], stream))
      FALX_CUDA(cuMemcpyAsync, address_of(box.destination), address_of(box.source), box.extent[0], stream);
  } else if (driver_takes(box, box.destination_pitch) && driver_takes(box, box.source_pitch)) {
    const CUDA_MEMCPY3D request{side_of(box, box.source, box.source_pitch),
                                side_of(box, box.destination, box.destination_pitch), box.extent[0], box.extent[1],
                                box.extent[2]};
    FALX_CUDA(cuMemcpy3DAsync_v2, &request, stream);
  } else {
    for_each_layer(box, [&](const transfer& layer) { copy_box(layer, stream, stages); });
  }
}

} // namespace falx::backends::cuda

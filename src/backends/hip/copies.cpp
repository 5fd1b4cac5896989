#include "backends/hip/copies.hpp"

#include "backends/common/patterns.hpp"

namespace falx::backends::hip {
namespace {

constexpr std::uint64_t max_pitch = 0x7fffffff;
/// A unit takes a command for each four bytes. A longer one is uploaded, although that waits for the stream.
constexpr std::size_t longest_unit_by_value = 64;

/// Whether it is host memory that HIP neither allocated nor was told of.
bool is_pageable(const void* pointer) {
  int owner = -1;
  hipPointer_attribute attribute = HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
  void* value = &owner;
  // The function for a single attribute would fail for such memory, and so leave an error for the program to find.
  FALX_HIP(hipDrvPointerGetAttributes, 1, &attribute, &value, const_cast<void*>(pointer));
  return owner < 0;
}

/// Pinned and managed memory count as the device's. Left to find the kind of a copy of rows, HIP waits for one between
/// two such places, and ROCm 5 counts a pointer's offset in its allocation twice.
hipMemcpyKind kind_of(const transfer& box) {
  if (is_pageable(box.source)) return is_pageable(box.destination) ? hipMemcpyHostToHost : hipMemcpyHostToDevice;
  return is_pageable(box.destination) ? hipMemcpyDeviceToHost : hipMemcpyDeviceToDevice;
}

void check_hint(hipError_t result, std::string_view call) {
  succeeded(result, call, {hipErrorInvalidValue, hipErrorInvalidDevice, hipErrorNotSupported});
}

} // namespace

bool waits_for_stream(const transfer& box) { return is_pageable(box.destination) || is_pageable(box.source); }

void copy_box(const transfer& box, hipStream_t stream) {
  if (is_one_row(box))
    calls::copy(box.destination, box.source, box.extent[0], stream);
  else if (box.extent[2] == 1 && std::max(box.destination_pitch[0], box.source_pitch[0]) <= max_pitch)
    FALX_HIP(hipMemcpy2DAsync, box.destination, box.destination_pitch[0], box.source, box.source_pitch[0],
             box.extent[0], box.extent[1], kind_of(box), stream);
  else
    for_each_layer(box, [&](const transfer& layer) { copy_box(layer, stream); });
}

fill_plan::fill_plan(void* start, std::span<const std::byte> pattern, std::uint64_t count, bool capturing)
    : m_destination(start), m_unit(shortest_unit(pattern)), m_bytes(pattern.size() * count), m_how(choose(capturing)) {}

fill_plan::method fill_plan::choose(bool capturing) const {
  // HIP's memset refuses plain host memory.
  if (!capturing && is_pageable(m_destination)) return method::uploaded_unit;
  if (is_word_at(m_destination, m_unit.size())) return method::memset;
  return capturing || m_unit.size() <= longest_unit_by_value ? method::unit_by_value : method::uploaded_unit;
}

void fill_plan::run(hipStream_t stream) const {
  if (m_how == method::memset)
    calls::set_words(m_destination, m_unit, m_bytes / m_unit.size(), stream);
  else
    fill_by_copies<calls>(m_destination, m_unit, m_bytes, stream, m_how == method::unit_by_value);
}

void prefetch_to(const context& gpu, const void* memory, std::uint64_t bytes, hipStream_t stream) {
  check_hint(driver().hipMemPrefetchAsync(memory, bytes, gpu.ordinal, stream), "hipMemPrefetchAsync");
}

void advise_for(const context& gpu, const void* memory, std::uint64_t bytes, int advice) {
  const auto give = [&](hipMemoryAdvise which) {
    check_hint(driver().hipMemAdvise(memory, bytes, which, gpu.ordinal), "hipMemAdvise");
  };
  const auto given = static_cast<hipMemoryAdvise>(advice);
  if (advice == 0) {
    for (const hipMemoryAdvise each : {hipMemAdviseUnsetReadMostly, hipMemAdviseUnsetPreferredLocation,
                                       hipMemAdviseUnsetAccessedBy, hipMemAdviseUnsetCoarseGrain})
      give(each);
  } else if (given <= hipMemAdviseUnsetAccessedBy || given == hipMemAdviseSetCoarseGrain ||
             given == hipMemAdviseUnsetCoarseGrain) {
    give(given);
  }
}

} // namespace falx::backends::hip

#pragma once

// The buffer format that a kernel's sycl::stream writes and libfalx reads. Kernels only record values, and the host
// formats them as text.

#include <sycl/detail/export.hpp>

#include <cstddef>
#include <cstdint>

namespace sycl {

class handler;

enum class stream_manipulator : int {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};

} // namespace sycl

namespace falx::detail {

/// The type of a record's payload. Built programs contain these numbers, so add new ones only at the end.
enum class record_kind : std::uint8_t {
  text, ///< Up to eight characters, the first in the lowest byte.
  int16,
  int32,
  int64,
  natural,
  float32,
  float64,
  address,
  manipulator,
  width,
  precision,
};

struct stream_record {
  std::uint64_t tag; ///< The work-item's linear id, shifted left by 8, with the `record_kind` in the low byte.
  std::uint64_t payload;
};

/// The header of the buffer, which the records follow. `claimed` exceeds the capacity only if records were dropped.
struct alignas(stream_record) stream_log {
  std::uint32_t claimed;
};

struct stream_memory {
  stream_log* log;
  std::uint32_t capacity;
};

/// Allocates a buffer for that many characters of the kernel's output, which is printed before the kernel's event
/// completes.
FALX_EXPORT stream_memory open_stream(sycl::handler& handler, std::size_t characters);

} // namespace falx::detail

#pragma once

// What a kernel's sycl::stream writes and libfalx reads. Kernels only record values; the host makes text of them.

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

/// What a record's payload is. Built programs hold these numbers, so add only at the end.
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
  std::uint64_t tag; ///< The writer's linear id, above eight bits of `record_kind`.
  std::uint64_t payload;
};

/// The records follow. `claimed` passes their number only if some were dropped.
struct alignas(stream_record) stream_log {
  std::uint32_t claimed;
};

struct stream_memory {
  stream_log* log;
  std::uint32_t capacity;
};

/// Room for that many characters from the command group's kernel, which are printed before its event completes.
FALX_EXPORT stream_memory open_stream(sycl::handler& handler, std::size_t characters);

} // namespace falx::detail

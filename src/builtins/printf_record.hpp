#pragma once

// Writes what a work-item prints to an `image::printf_ring`, which the host reads and formats.

#include "image/printf_ring.hpp"

namespace falx::builtins {

using image::format_conversion;
using image::printf_ring;

/// Writes a record to the ring. If the ring is null, it only counts the words.
struct record_writer {
  printf_ring* ring;
  std::uint32_t position;

  void word(std::uint64_t value) {
    if (ring != nullptr) ring->words[position % printf_ring::capacity] = value;
    ++position;
  }

  void text(const char* letters, std::uint32_t most) {
    std::uint64_t packed = 0;
    for (std::uint32_t i = 0; letters != nullptr && i < most && letters[i] != '\0'; ++i) {
      packed |= std::uint64_t{static_cast<unsigned char>(letters[i])} << i % 8 * 8;
      if (i % 8 != 7) continue;
      word(packed);
      packed = 0;
    }
    word(packed);
  }

  void arguments(const char* format, const std::uint64_t* next, const std::uint64_t* end) {
    const auto take = [&] { return next != end ? *next++ : 0; };
    while (*format != '\0') {
      if (*format++ != '%') continue;
      const format_conversion conversion(format);
      format = conversion.end;
      if (!conversion.takes_value()) continue;
      if (conversion.width == format_conversion::from_argument) word(take());
      std::uint64_t precision = conversion.precision;
      if (conversion.precision == format_conversion::from_argument) word(precision = take());
      const std::uint64_t value = take();
      if (conversion.letter == 's')
        text(reinterpret_cast<const char*>(value), static_cast<std::uint32_t>(precision));
      else
        word(value);
    }
  }
};

inline bool reserve(printf_ring& ring, std::uint32_t limit, std::uint32_t length, std::uint32_t& start) {
  start = __atomic_load_n(&ring.counters.written, __ATOMIC_RELAXED);
  while (length <= limit - start)
    if (__atomic_compare_exchange_n(&ring.counters.written, &start, start + length, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
      return true;
  __atomic_fetch_add(&ring.counters.lost, 1, __ATOMIC_RELAXED);
  return false;
}

/// Writes one record, in two passes: the first measures it. `floats` has a bit for each argument that holds a `float`,
/// and `failure` is 0 or 1. The ring's `written` does not pass `limit`.
[[gnu::always_inline]] inline void write_record(const char* format, const std::uint64_t* arguments, std::uint32_t count,
                                                std::uint64_t floats, std::uint32_t failure, printf_ring* ring,
                                                std::uint32_t limit) {
  if (failure != 0) __atomic_fetch_add(&ring->counters.failed, 1, __ATOMIC_RELAXED);
  record_writer out{nullptr, 0};
  for (std::uint32_t length = 0;; out.ring = ring) {
    out.word(length | std::uint64_t{failure} << 32);
    out.word(floats);
    out.text(format, ~0U);
    out.arguments(format, arguments, arguments + count);
    if (out.ring != nullptr) return;
    length = out.position;
    if (!reserve(*ring, limit, length, out.position)) return;
  }
}

} // namespace falx::builtins

#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace falx::backends {

struct record_texts {
  std::string output;
  std::string first_failure;
};

/// Formats the records of an `image::printf_ring` as C's printf would. A kernel may have overwritten them, so
/// this accepts any words.
record_texts read_records(std::span<const std::uint64_t> words);

} // namespace falx::backends

#pragma once

#include <cstddef>

namespace falx::detail {

/// Describes a one- to three-dimensional region of memory, in row-major order.
struct memory_layout {
  char* first = nullptr;
  std::size_t row_bytes = 0;
  std::size_t rows = 1;
  std::size_t slices = 1;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;

  std::size_t bytes() const noexcept { return row_bytes * rows * slices; }
};

inline memory_layout rows_at(const void* first, std::size_t row_bytes, std::size_t rows = 1, std::size_t pitch = 0) {
  return {static_cast<char*>(const_cast<void*>(first)), row_bytes, rows, 1, pitch, 0};
}

} // namespace falx::detail

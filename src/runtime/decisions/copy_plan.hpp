#pragma once

// Splits a copy between boxes of any two shapes into the transfers that a stream takes.

#include "backends/backend.hpp"
#include "support/optimisations.hpp"

#include <sycl/detail/memory_layout.hpp>

#include <algorithm>

namespace falx::detail {

/// Describes the same bytes with rows that are as few and as long as possible.
inline memory_layout simplified(memory_layout box) {
  if (box.rows == 1 || box.row_pitch == box.row_bytes)
    box = {box.first, box.row_bytes * box.rows, box.slices, 1, box.slice_pitch, 0};
  else if (box.slice_pitch == box.row_pitch * box.rows)
    box = {box.first, box.row_bytes, box.rows * box.slices, 1, box.row_pitch, 0};
  if (box.slices == 1 && (box.rows == 1 || box.row_pitch == box.row_bytes))
    box = rows_at(box.first, box.bytes(), 1, box.bytes());
  if (box.slices == 1) box.slice_pitch = box.row_pitch * box.rows;
  return box;
}

/// Returns the address of a box's byte, counting row by row.
inline char* address_in(const memory_layout& box, std::size_t index) {
  const std::size_t row = index / box.row_bytes;
  return box.first + row / box.rows * box.slice_pitch + row % box.rows * box.row_pitch + index % box.row_bytes;
}

/// Calls `emit` with a transfer for each run of bytes that lies within one row on both sides.
template <typename Emit>
void copy_row_by_row(const memory_layout& destination, const memory_layout& source, Emit emit) {
  for (std::size_t done = 0; done < source.bytes();) {
    const std::size_t run =
        std::min(destination.row_bytes - done % destination.row_bytes, source.row_bytes - done % source.row_bytes);
    emit(backends::transfer{
        address_in(destination, done), address_in(source, done), {run, 1, 1}, {run, run}, {run, run}});
    done += run;
  }
}

/// Calls `emit` with transfers that together copy all of `source` to the start of `destination`.
template <typename Emit> void plan_copy(memory_layout destination, memory_layout source, Emit emit) {
  const std::size_t bytes = source.bytes();
  if (bytes == 0) return;
  if (!enabled(support::optimisation::merged_rows)) return copy_row_by_row(destination, source, emit);
  destination = simplified(destination);
  source = simplified(source);
  const auto in_shape_of = [](const memory_layout& line, const memory_layout& box) {
    return memory_layout{line.first, box.row_bytes, box.rows, box.slices, box.row_bytes, box.row_bytes * box.rows};
  };
  if (destination.rows == 1)
    destination = in_shape_of(destination, source);
  else if (source.rows == 1 && destination.bytes() == bytes)
    source = in_shape_of(source, destination);

  if (destination.row_bytes == source.row_bytes && destination.rows == source.rows)
    return emit(backends::transfer{destination.first,
                                   source.first,
                                   {source.row_bytes, source.rows, source.slices},
                                   {destination.row_pitch, destination.slice_pitch},
                                   {source.row_pitch, source.slice_pitch}});
  copy_row_by_row(destination, source, emit);
}

} // namespace falx::detail

#pragma once

// The shapes of copies. Pure functions.

#include "backends/backend.hpp"

namespace falx::backends {

/// Joins rows, and then slices, that follow one another on both sides.
transfer flattened(transfer box);

inline bool is_one_row(const transfer& box) { return box.extent[1] == 1 && box.extent[2] == 1; }

/// Calls `copy` with each slice of the box or, if it has only one, with each row.
void for_each_layer(const transfer& box, const auto& copy) {
  const unsigned axis = box.extent[2] > 1 ? 2 : 1;
  transfer layer = box;
  layer.extent[axis] = 1;
  for (std::uint64_t i = 0; i < box.extent[axis]; ++i) {
    layer.destination = static_cast<std::byte*>(box.destination) + i * box.destination_pitch[axis - 1];
    layer.source = static_cast<const std::byte*>(box.source) + i * box.source_pitch[axis - 1];
    copy(layer);
  }
}

} // namespace falx::backends

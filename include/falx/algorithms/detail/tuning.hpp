#pragma once

// The shapes of tiles. bench/algorithms measures them, with 2^28 32-bit keys on an H200.

#include <cstddef>
#include <cstdint>

namespace falx::detail {

template <std::uint32_t Items, std::size_t BytesForEachItem> struct tile_shape {
  static constexpr std::uint32_t items = Items;
  static constexpr std::size_t bytes_for_each_item = BytesForEachItem;
};

/// The pauses are in nanoseconds: one before a tile first polls the totals of earlier tiles, and one between polls.
struct scan_shape : tile_shape<128, 124> {
  static constexpr std::uint32_t first_pause = 1200;
  static constexpr std::uint32_t pause = 200;
};
using radix_shape = tile_shape<384, 76>;
using merge_shape = tile_shape<128, 68>;
/// A merge sort starts with larger tiles, since each doubling of them saves a pass over global memory.
inline constexpr std::uint32_t sort_tile_items = 512;

} // namespace falx::detail

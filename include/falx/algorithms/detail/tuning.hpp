#pragma once

// The shapes of tiles. Each is the best of those that bench/algorithms tried on an H100, with 2^28 32-bit keys.

#include <cstddef>
#include <cstdint>

namespace falx::detail {

template <std::uint32_t Items, std::size_t BytesForEachItem> struct tile_shape {
  static constexpr std::uint32_t items = Items;
  static constexpr std::size_t bytes_for_each_item = BytesForEachItem;
};

using scan_shape = tile_shape<256, 124>;
using radix_shape = tile_shape<384, 76>;
using merge_shape = tile_shape<256, 60>;

} // namespace falx::detail

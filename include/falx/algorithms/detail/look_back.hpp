#pragma once

// Decoupled look-back (Merrill and Garland, 2016), by which a tile finds the total of all earlier tiles in a single
// pass.

#include <falx/algorithms/detail/tiles.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail {

/// A tile's status only ever advances through these values.
enum class tile_status : std::uint32_t { unknown, own_total, running_total };

/// Each 64-bit word holds four bytes of a value and a copy of the status. A reader that finds the same status in every
/// word has a complete value, so no fence is needed for a value of any size.
template <typename T> class look_back {
  static constexpr std::size_t words = divide_up(sizeof(T), sizeof(std::uint32_t));

public:
  look_back(device_work& work, std::size_t tiles) : memory_(work.allocate<std::uint64_t>(header + tiles * words)) {
    work.zero(memory_, header + tiles * words);
  }

  std::size_t take_tile(sycl::group<1> group) const { return take_tile_number(group, memory_[0]); }

  void publish(std::size_t tile, tile_status status, const T& value) const {
    std::uint32_t pieces[words] = {};
    __builtin_memcpy(pieces, std::addressof(value), sizeof(T));
    for (std::size_t w = 0; w < words; ++w)
      word(tile, w).store(static_cast<std::uint64_t>(status) << 32 | frozen(pieces[w]));
  }

  /// Returns the total of the tiles before this one, which must not be the first. One whole sub-group calls it, and
  /// each lane polls one tile. `sum` only provides storage, so its value does not matter. It pauses between polls,
  /// because polling too early or too often slows the other tiles down.
  template <typename Shape, typename Op> T total_before(std::size_t tile, T sum, const Op& op) const {
    const std::uint32_t lanes = tile_lanes();
    const std::uint32_t lane = __falx_sub_group_lane();
    __falx_pause(Shape::first_pause);
    for (std::size_t end = tile;; end -= lanes) {
      T value = sum;
      std::uint64_t complete = 0;
      std::uint32_t first_lane = 0;
      for (bool waits = true; waits;) {
        const tile_status status = read(end + lane < lanes ? 0 : end + lane - lanes, value);
        const std::uint64_t unknown = __falx_ballot(status == tile_status::unknown);
        complete = __falx_ballot(status == tile_status::running_total);
        first_lane = last_lane_in(complete | 1);
        waits = has_lane_from(unknown, first_lane);
        if (waits) __falx_pause(Shape::pause);
      }
      const std::uint32_t count = lanes - first_lane;
      const T window =
          detail::shuffle(detail::scan_lanes(detail::shuffle(value, first_lane + lane), op, count), count - 1);
      sum = end == tile ? window : static_cast<T>(op(window, sum));
      if (complete != 0) return sum;
    }
  }

private:
  static constexpr std::size_t header = 16; // The counter has a cache line to itself.

  /// Freezes a piece that may be padding, so that an undefined value cannot spread to the status in the same word.
  static std::uint32_t frozen(__attribute__((maybe_undef)) std::uint32_t piece) noexcept { return piece; }

  device_atomic<std::uint64_t> word(std::size_t tile, std::size_t w) const {
    return device_atomic<std::uint64_t>(memory_[header + tile * words + w]);
  }

  tile_status read(std::size_t tile, T& value) const {
    std::uint32_t pieces[words];
    std::uint32_t status = 0;
    for (std::size_t w = 0; w < words; ++w) {
      const std::uint64_t stored = word(tile, w).load();
      pieces[w] = static_cast<std::uint32_t>(stored);
      status = w == 0 || status == stored >> 32 ? static_cast<std::uint32_t>(stored >> 32) : 0;
    }
    __builtin_memcpy(static_cast<void*>(std::addressof(value)), pieces, sizeof(T));
    return static_cast<tile_status>(status);
  }

  std::uint64_t* memory_;
};

} // namespace falx::detail

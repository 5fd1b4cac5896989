#pragma once

// Onesweep radix sort (Adinets and Merrill, 2022): one read to count every digit, and then one read and one write for
// each pass, in which tiles find their places by looking back.

#include <falx/algorithms/detail/radix_keys.hpp>
#include <falx/algorithms/detail/tiles.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace falx::detail {

/// Fills `starts[pass * radix + digit]` with the position of the first such key after that pass.
template <typename Order, typename Key>
void find_all_digit_starts(device_work& work, const Key* keys, std::size_t count, std::size_t* starts) {
  constexpr std::uint32_t items = 256;
  constexpr std::uint32_t row = 16;
  constexpr std::uint32_t size = items * row;
  constexpr std::uint32_t bins = Order::passes * radix;
  constexpr std::size_t most_groups = 2048;
  const std::size_t share = divide_up(count, most_groups * size) * size;

  work.zero(starts, bins);
  detail::for_each_tile<items>(work, divide_up(count, share), [=](sycl::nd_item<1> item) {
    std::uint32_t* const counts = detail::local_array<std::uint32_t, bins>();
    const auto own = static_cast<std::uint32_t>(item.get_local_id(0));
    for (std::uint32_t bin = own; bin < bins; bin += items) counts[bin] = 0;
    __falx_barrier();
    const std::size_t end = std::min(count, (item.get_group(0) + 1) * share);
    for (std::size_t begin = item.get_group(0) * share; begin < end; begin += size) {
      const std::uint32_t valid = tile_count<size>(begin, end);
      registers<Key, row> loaded;
      detail::load_tile<size>(loaded, own, items, valid, [&](std::size_t i) { return keys[begin + i]; });
      detail::unrolled<row>([&](std::uint32_t k) {
        if (own + k * items >= valid) return;
        for (std::uint32_t pass = 0; pass < Order::passes; ++pass)
          ++local_atomic<std::uint32_t>(counts[pass * radix + Order::digit(loaded[k], pass)]);
      });
    }
    __falx_barrier();
    for (std::uint32_t bin = own; bin < bins; bin += items) device_atomic<std::size_t>(starts[bin]) += counts[bin];
  });
  detail::for_each_tile<radix>(work, Order::passes, [=](sycl::nd_item<1> item) {
    std::size_t& start = starts[item.get_global_id(0)];
    start = sycl::exclusive_scan_over_group(item.get_group(), start, sycl::plus<>());
  });
}

/// A place in the tile for each sub-group and digit, in local memory. The kernel has room of its own for sub-groups of
/// 32, because ptxas budgets registers by the local memory that it can see. The launch reserves the rest.
template <std::uint32_t Items> class digit_places {
  static constexpr std::uint32_t own_rows = Items / usual_tile_lanes;

public:
  static constexpr std::size_t own_words = own_rows * radix;

  static std::size_t reserved_words(const sycl::device& device) {
    return std::size_t{Items / std::min(least_tile_lanes(device), usual_tile_lanes) - own_rows} * radix;
  }

  std::uint32_t* of(std::uint32_t sub_group) const noexcept {
    if (tile_lanes() >= usual_tile_lanes || sub_group < own_rows) return own_ + sub_group * radix;
    return static_cast<std::uint32_t*>(__falx_local_memory()) + (sub_group - own_rows) * radix;
  }

private:
  std::uint32_t* own_ = detail::local_array<std::uint32_t, own_words>();
};

/// Sorts one tile in one pass. Each launch covers a portion of the keys, which is short enough that a count and its
/// status flags fit in one word.
template <typename Order, typename Shape, typename Key, typename Value> struct onesweep_tile {
  static constexpr bool has_values = radix_arrays<Key, Value>::has_values;
  static constexpr std::size_t record_bytes = sizeof(Key) + (has_values ? sizeof(Value) : 0);
  static constexpr std::uint32_t row = detail::elements_for_each_item(Shape::bytes_for_each_item, record_bytes);
  static constexpr std::uint32_t size = Shape::items * row;
  static_assert(Shape::items >= radix, "each digit needs a work-item");

  static constexpr std::uint32_t own_count_flag = 1U << 30;
  static constexpr std::uint32_t running_count_flag = 1U << 31;
  static constexpr std::uint32_t max_portion = own_count_flag - 1;
  /// `status` starts with the tile counter, in a cache line of its own.
  static constexpr std::size_t status_header = 32;

  using place_table = digit_places<Shape::items>;

  static bool fits(const sycl::device& device) {
    constexpr std::size_t for_scans = 1024;
    const std::size_t places = (place_table::own_words + place_table::reserved_words(device)) * sizeof(std::uint32_t);
    return size * record_bytes + radix * sizeof(std::size_t) + places + for_scans <=
           device.get_info<sycl::info::device::local_mem_size>();
  }

  void operator()(sycl::nd_item<1> item) const {
    const place_table places;
    std::size_t* const shifts = local_array<std::size_t, radix>();
    const radix_arrays<Key, Value> staged{detail::local_array<Key, size>(),
                                          detail::local_array<Value, (has_values ? size : 1)>()};
    const auto own = static_cast<std::uint32_t>(item.get_local_id(0));
    std::uint32_t* const own_places = places.of(__falx_sub_group_id());
    for (std::uint32_t k = 0; k < radix; k += tile_lanes()) own_places[k + __falx_sub_group_lane()] = 0;

    const std::uint32_t tile = take_tile_number(item.get_group(), status[0]);
    const std::size_t begin = std::size_t{tile} * size;
    const std::uint32_t valid = detail::tile_count<size>(begin, count);
    const std::uint32_t first = __falx_sub_group_id() * (tile_lanes() * row) + __falx_sub_group_lane();
    registers<Key, row> keys;
    registers<Value, row> values;
    detail::load_tile<size>(keys, first, tile_lanes(), valid, [&](std::size_t i) { return from.keys[begin + i]; });
    if constexpr (has_values)
      detail::load_tile<size>(values, first, tile_lanes(), valid,
                              [&](std::size_t i) { return from.values[begin + i]; });
    // Pad a partial tile with keys that sort last. They are never stored.
    if (valid != size)
      detail::unrolled<row>([&](std::uint32_t k) {
        if (first + k * tile_lanes() >= valid) keys[k] = Order::last();
      });

    detail::unrolled<row>(
        [&](std::uint32_t k) { ++local_atomic<std::uint32_t>(own_places[Order::digit(keys[k], pass)]); });
    __falx_barrier();
    const auto [digit_start, digit_count] = turn_counts_into_places(item, places, tile);
    __falx_barrier();

    detail::unrolled<row>([&](std::uint32_t k) {
      const std::uint32_t place = take_place(own_places, Order::digit(keys[k], pass));
      staged.keys[place] = keys[k];
      if constexpr (has_values) staged.values[place] = values[k];
    });
    if (own < radix) {
      const std::size_t position = starts[own] + count_before(tile, own, digit_count);
      shifts[own] = position - digit_start;
      if (count - begin <= size) next_starts[own] = position + digit_count;
    }
    __falx_barrier();

    detail::visit_tile<size, row>(own, Shape::items, valid, [&](std::size_t i) {
      const Key key = staged.keys[i];
      const std::size_t position = shifts[Order::digit(key, pass)] + i;
      to.keys[position] = key;
      if constexpr (has_values) to.values[position] = staged.values[i];
    });
  }

  device_atomic<std::uint32_t> status_of(std::uint32_t tile, std::uint32_t digit) const {
    return device_atomic<std::uint32_t>(status[status_header + std::size_t{tile} * radix + digit]);
  }

  /// Turns each sub-group's count of a digit into the place of its first such key in the tile, and publishes the
  /// tile's counts. Returns the first place and the count of the work-item's digit.
  std::pair<std::uint32_t, std::uint32_t> turn_counts_into_places(sycl::nd_item<1> item, const place_table& places,
                                                                  std::uint32_t tile) const {
    const auto digit = static_cast<std::uint32_t>(item.get_local_id(0));
    const std::uint32_t sub_groups = Shape::items / tile_lanes();
    std::uint32_t total = 0;
    if (digit < radix) {
      for (std::uint32_t s = 0; s < sub_groups; ++s) total += places.of(s)[digit];
      status_of(tile, digit).store(total | (tile == 0 ? running_count_flag : own_count_flag));
    }
    const std::uint32_t start = sycl::exclusive_scan_over_group(item.get_group(), total, sycl::plus<>());
    if (digit < radix) {
      std::uint32_t place = start;
      for (std::uint32_t s = 0; s < sub_groups; ++s) place += std::exchange(places.of(s)[digit], place);
    }
    return {start, total};
  }

  /// Returns this lane's place in the tile. Lanes that hold the same digit take consecutive places, in lane order.
  static std::uint32_t take_place(std::uint32_t* places, std::uint32_t digit) {
    std::uint64_t others = 0;
    detail::unrolled<radix_bits>([&](std::uint32_t bit) {
      const bool is_set = (digit & 1U << bit) != 0;
      const std::uint64_t set_lanes = __falx_ballot(is_set);
      others |= is_set ? ~set_lanes : set_lanes;
    });
    const std::uint64_t alike = ~others & ~std::uint64_t{0} >> (max_tile_lanes - tile_lanes());
    const std::uint32_t lane = __falx_sub_group_lane();
    const std::uint32_t place = places[digit] + count_lanes_before(alike, lane);
    __falx_sub_group_barrier();
    if (is_last_lane_in(alike, lane)) places[digit] = place + 1;
    __falx_sub_group_barrier();
    return place;
  }

  /// Returns how many keys with this digit the portion's earlier tiles hold, and publishes the running count for later
  /// tiles.
  std::uint32_t count_before(std::uint32_t tile, std::uint32_t digit, std::uint32_t own_count) const {
    if (tile == 0) return 0;
    std::uint32_t sum = 0;
    for (std::uint32_t earlier = tile - 1, seen = 0; seen < running_count_flag;) {
      seen = status_of(earlier, digit).load();
      sum += seen & max_portion;
      earlier -= seen != 0;
    }
    status_of(tile, digit).store((sum + own_count) | running_count_flag);
    return sum;
  }

  radix_arrays<Key, Value> from; ///< The portion.
  radix_arrays<Key, Value> to;   ///< The whole.
  std::size_t count;
  std::uint32_t pass;
  std::uint32_t* status;
  const std::size_t* starts; ///< Where the portion's first key of each digit goes.
  std::size_t* next_starts;
};

/// Each pass moves the data from one array to the other.
template <typename Order, typename Shape, typename Key, typename Value>
void onesweep(device_work& work, std::size_t count, radix_arrays<Key, Value> from, radix_arrays<Key, Value> to) {
  using tile = onesweep_tile<Order, Shape, Key, Value>;
  // Portions also keep the status words under a twenty-fifth of the data, once that is large.
  constexpr std::size_t status_bytes = radix * sizeof(std::uint32_t);
  const std::size_t affordable = std::max<std::size_t>(count * tile::record_bytes / 25 / status_bytes, 1024);
  const std::size_t portion_tiles =
      std::min({detail::divide_up(count, tile::size), affordable, std::size_t{tile::max_portion / tile::size}});
  const std::size_t portion = portion_tiles * tile::size;
  const std::size_t reserved = tile::place_table::reserved_words(work.queue().get_device());

  std::size_t* const all_starts = work.allocate<std::size_t>((Order::passes + 1) * radix);
  std::uint32_t* const status = work.allocate<std::uint32_t>(tile::status_header + portion_tiles * radix);
  detail::find_all_digit_starts<Order>(work, from.keys, count, all_starts);

  for (std::uint32_t pass = 0; pass < Order::passes; ++pass, std::swap(from, to)) {
    std::size_t* starts = all_starts + pass * radix;
    std::size_t* next_starts = all_starts + Order::passes * radix;
    for (std::size_t begin = 0; begin < count; begin += portion, std::swap(starts, next_starts)) {
      const std::size_t keys = std::min(portion, count - begin);
      const std::size_t tiles = detail::divide_up(keys, tile::size);
      const radix_arrays<Key, Value> part{from.keys + begin, tile::has_values ? from.values + begin : nullptr};
      work.zero(status, tile::status_header + tiles * radix);
      detail::for_each_tile_with_memory<Shape::items>(work, tiles, reserved,
                                                      tile{part, to, keys, pass, status, starts, next_starts});
    }
  }
}

} // namespace falx::detail

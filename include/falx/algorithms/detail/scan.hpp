#pragma once

// Scans of `load(i)`, whose results go to `store(i, value)`. An index is stored only after its last load, so the two
// may use the same memory.

#include <falx/algorithms/detail/chunks.hpp>
#include <falx/algorithms/detail/look_back.hpp>
#include <falx/algorithms/detail/tiles.hpp>
#include <falx/algorithms/detail/tuning.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail {

enum class scan_kind { inclusive, exclusive };

/// Scans a non-empty range serially, starting from `carry`, which an exclusive scan must provide.
template <scan_kind Kind, typename T, typename Index, typename Load, typename Op, typename Store>
void scan_serially(Index count, const Load& load, const Op& op, const maybe<T>& carry, const Store& store) {
  const T first = load(0);
  T sum = carry.present ? static_cast<T>(op(carry.value, first)) : first;
  store(0, Kind == scan_kind::inclusive ? sum : carry.value);
  for (Index i = 1; i < count; ++i) {
    const T next = static_cast<T>(op(sum, static_cast<T>(load(i))));
    store(i, Kind == scan_kind::inclusive ? next : sum);
    sum = next;
  }
}

/// Scans in two passes. The first computes each chunk's total, and the second scans each chunk.
template <scan_kind Kind, typename T, typename Load, typename Op, typename Store>
void scan_by_chunks(device_work& work, std::size_t count, const Load& load, const Op& op, const maybe<T>& init,
                    const Store& store) {
  const chunks pieces(work, count, 8192);
  T* const totals = pieces.count() == 1 ? nullptr : work.allocate<T>(pieces.count());
  if (totals != nullptr) {
    detail::for_each_chunk(work, pieces, [=](chunk piece) {
      if (piece.end != count) totals[piece.index] = detail::fold<T>(piece.begin, piece.end, load, op);
    });
  }
  detail::for_each_chunk(work, pieces, [=](chunk piece) {
    const monoid<T, Op, false> combine{op, {}};
    maybe<T> carry = init;
    for (std::size_t earlier = 0; earlier < piece.index; ++earlier) carry = combine(carry, totals[earlier]);
    detail::scan_serially<Kind>(
        piece.end - piece.begin, [&](std::size_t i) { return load(piece.begin + i); }, op, carry,
        [&](std::size_t i, const T& value) { store(piece.begin + i, value); });
  });
}

/// One tile of a one-pass scan. Each sub-group moves its part through local memory, so that loads and stores are of
/// neighbouring elements while each work-item scans a row of its own.
template <scan_kind Kind, typename Shape, typename T, typename Load, typename Op, typename Store> struct scan_tile {
  static constexpr std::uint32_t row = detail::elements_for_each_item(Shape::bytes_for_each_item, sizeof(T));
  static constexpr std::uint32_t size = Shape::items * row;

  void operator()(sycl::nd_item<1> item) const {
    T* const staged = detail::local_array<T, size>();
    const std::size_t tile = tiles.take_tile(item.get_group());
    const std::size_t begin = tile * size;
    const std::uint32_t valid = detail::tile_count<size>(begin, count);
    const std::uint32_t first = __falx_sub_group_id() * (tile_lanes() * row) + __falx_sub_group_lane();

    registers<T, row> loaded;
    detail::load_tile<size>(loaded, first, tile_lanes(), valid,
                            [&](std::size_t i) { return static_cast<T>(load(begin + i)); });
    detail::unrolled<row>([&](std::uint32_t k) { staged[first + k * tile_lanes()] = loaded[k]; });
    __falx_sub_group_barrier();

    T* const own = staged + item.get_local_id(0) * row;
    const auto load_own = [&](std::size_t k) { return own[k]; };
    const scan_result<T> rows = detail::scan_work_group(detail::fold<T>(0, row, load_own, op), op);
    maybe<T> carry = total_before(tile, rows.total, item.get_group().leader());
    if (!item.get_group().leader()) carry = monoid<T, Op, false>{op, {}}(carry, rows.exclusive);
    detail::scan_serially<Kind>(row, load_own, op, carry, [&](std::uint32_t k, const T& value) { own[k] = value; });
    __falx_sub_group_barrier();

    detail::visit_tile<size, row>(first, tile_lanes(), valid, [&](std::size_t i) { store(begin + i, staged[i]); });
  }

  /// Returns the total of all earlier tiles, and publishes this tile's totals for later ones.
  maybe<T> total_before(std::size_t tile, const T& own_total, bool is_leader) const {
    if (tile == 0) {
      if (is_leader)
        tiles.publish(0, tile_status::running_total,
                      init.present ? static_cast<T>(op(init.value, own_total)) : own_total);
      return init;
    }
    T* const before = detail::local_array<T>();
    if (__falx_sub_group_id() == 0) {
      if (is_leader) tiles.publish(tile, tile_status::own_total, own_total);
      const T sum = tiles.template total_before<Shape>(tile, own_total, op);
      if (is_leader) {
        tiles.publish(tile, tile_status::running_total, static_cast<T>(op(sum, own_total)));
        *before = sum;
      }
    }
    __falx_barrier();
    return *before;
  }

  std::size_t count;
  Load load;
  Op op;
  maybe<T> init;
  Store store;
  look_back<T> tiles;
};

template <scan_kind Kind, typename Shape, typename T, typename Load, typename Op, typename Store>
void scan_by_tiles(device_work& work, std::size_t count, const Load& load, const Op& op, const maybe<T>& init,
                   const Store& store) {
  using tile = scan_tile<Kind, Shape, T, Load, Op, Store>;
  const std::size_t tiles = detail::divide_up(count, tile::size);
  detail::for_each_tile<Shape::items>(work, tiles, tile{count, load, op, init, store, {work, tiles}});
}

template <scan_kind Kind, typename T, typename Load, typename Op, typename Store>
void scan_indices(device_work& work, std::size_t count, const Load& load, const Op& op, const maybe<T>& init,
                  const Store& store) {
  if (count == 0) return;
  if constexpr (fits_tiles_v<T>) {
    if (suits_tiles(work)) return detail::scan_by_tiles<Kind, scan_shape>(work, count, load, op, init, store);
  }
  detail::scan_by_chunks<Kind>(work, count, load, op, init, store);
}

/// Calls `store(i, position)` for each index for which `is_kept` is true, where `position` counts the kept indices
/// before it. Returns the address that will hold their total count, or null if `count` is 0.
template <typename IsKept, typename Store>
std::size_t* select_indices(device_work& work, std::size_t count, const IsKept& is_kept, const Store& store) {
  if (count == 0) return nullptr;
  std::size_t* const kept = work.allocate<std::size_t>(1);
  // A sum is twice the count so far, plus one if the last index is kept.
  detail::scan_indices<scan_kind::inclusive, std::size_t>(
      work, count, [=](std::size_t i) -> std::size_t { return is_kept(i) ? 3 : 0; },
      [](std::size_t left, std::size_t right) { return (left & ~std::size_t{1}) + right; }, {},
      [=](std::size_t i, std::size_t sum) {
        if (sum % 2 != 0) store(i, sum / 2 - 1);
        if (i == count - 1) *kept = sum / 2;
      });
  return kept;
}

} // namespace falx::detail

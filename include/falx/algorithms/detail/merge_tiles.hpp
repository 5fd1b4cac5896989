#pragma once

// Merging and merge sort by tiles of the output, each merged in local memory.

#include <falx/algorithms/detail/merge_path.hpp>
#include <falx/algorithms/detail/tiles.hpp>
#include <falx/algorithms/detail/tuning.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail {

/// A tile in local memory, of which each work-item owns one row.
template <typename T, std::uint32_t Items = merge_shape::items> class merge_tile {
public:
  static constexpr std::uint32_t items = Items;
  static constexpr std::uint32_t row = elements_for_each_item(merge_shape::bytes_for_each_item, sizeof(T));
  static constexpr std::uint32_t size = items * row;

  template <typename Load>
  merge_tile(sycl::nd_item<1> item, std::uint32_t count, const Load& load)
      : staged_(detail::local_array<T, size + row + 1>()), item_(static_cast<std::uint32_t>(item.get_local_id(0))),
        count_(count) {
    registers<T, row> loaded;
    detail::load_tile<size>(loaded, item_, items, count_, load);
    detail::unrolled<row>([&](std::uint32_t k) { staged_[item_ + k * items] = loaded[k]; });
    __falx_barrier();
  }

  /// Merges the runs that meet at `middle`. The work-item's row lies between `begin` and `end`, or past the count.
  template <typename Compare>
  void merge(std::uint32_t begin, std::uint32_t middle, std::uint32_t end, const Compare& compare) {
    const std::uint32_t taken = std::min(item_ * row, end) - begin;
    const std::uint32_t from_left = detail::merge_path(
        taken, [&](std::uint32_t i) { return staged_[begin + i]; }, middle - begin,
        [&](std::uint32_t i) { return staged_[middle + i]; }, end - middle, compare);
    // These count bytes, which saves a shift at each step.
    constexpr std::uint32_t step = sizeof(T);
    std::uint32_t left = (begin + from_left) * step;
    std::uint32_t right = (middle + taken - from_left) * step;
    T next_left = at_byte(left);
    T next_right = at_byte(right);
    registers<T, row> merged;
    detail::unrolled<row>([&](std::uint32_t k) {
      const bool takes_right = right < end * step && (left >= middle * step || compare(next_right, next_left));
      merged[k] = takes_right ? next_right : next_left;
      const std::uint32_t following = (takes_right ? right : left) + step;
      const T next = at_byte(following);
      right = takes_right ? following : right;
      left = takes_right ? left : following;
      next_right = takes_right ? next : next_right;
      next_left = takes_right ? next_left : next;
    });
    __falx_barrier();
    replace_row(merged);
  }

  template <typename Compare> void sort(const Compare& compare) {
    registers<T, row> own;
    detail::unrolled<row>([&](std::uint32_t k) { own[k] = staged_[item_ * row + k]; });
    // Odd-even transposition, which is stable.
    for (std::uint32_t round = 0; round < (row + 1) / 2; ++round) {
      detail::unrolled<row - 1>([&](std::uint32_t step) {
        const std::uint32_t k = step < row / 2 ? 2 * step : 2 * (step - row / 2) + 1;
        const T lower = own[k];
        const T upper = own[k + 1];
        const bool swaps = item_ * row + k + 1 < count_ && compare(upper, lower);
        own[k] = swaps ? upper : lower;
        own[k + 1] = swaps ? lower : upper;
      });
    }
    replace_row(own);
#pragma nounroll
    for (std::uint32_t rows = 1; rows < items && rows * row < count_; rows *= 2) {
      const std::uint32_t begin = (item_ & ~(2 * rows - 1)) * row;
      merge(std::min(begin, count_), std::min(begin + rows * row, count_), std::min(begin + 2 * rows * row, count_),
            compare);
    }
  }

  template <typename Job> void store(const Job& job, std::size_t begin) const {
    detail::visit_tile<size, row>(item_, items, count_, [&](std::size_t i) { job.store(begin + i, staged_[i]); });
  }

private:
  /// A merge reads up to a row past the end of the tile, and ignores what it finds there.
  T at_byte(std::uint32_t offset) const {
    return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(staged_) + offset);
  }

  void replace_row(registers<T, row>& values) {
    detail::unrolled<row>([&](std::uint32_t k) { staged_[item_ * row + k] = values[k]; });
    __falx_barrier();
  }

  T* staged_;
  std::uint32_t item_;
  std::uint32_t count_;
};

/// Where a tile's elements start in its two runs, and where the left run ends.
struct tile_split {
  std::size_t left;
  std::size_t right;
  std::size_t left_end;
};

/// No tile may span two pairs. `splits` has room for one for each tile.
template <typename Job> void merge_by_tiles(device_work& work, const Job& job, tile_split* splits) {
  using tile = merge_tile<typename Job::value_type>;
  const std::size_t tiles = detail::divide_up(job.total, tile::size);
  work.for_each_index(tiles, [=](std::size_t t) {
    const std::size_t begin = t * tile::size;
    const run_pair pair = job.pair_at(begin);
    const std::size_t from_left = detail::merge_path<tile::size>(job, pair, begin);
    splits[t] = {pair.left + from_left, pair.right + (begin - pair.output - from_left), pair.left + pair.left_count};
  });
  detail::for_each_tile<tile::items>(work, tiles, [=](sycl::nd_item<1> item) {
    const std::size_t t = item.get_group(0);
    const std::size_t begin = t * tile::size;
    const std::uint32_t count = detail::tile_count<tile::size>(begin, job.total);
    const tile_split own = splits[t];
    // The left run of a later pair lies beyond this one's.
    const std::size_t next_left = splits[std::min(t + 1, tiles - 1)].left;
    const auto from_left =
        static_cast<std::uint32_t>((t + 1 == tiles ? own.left_end : std::min(next_left, own.left_end)) - own.left);
    tile staged(item, count, [&](std::size_t i) {
      const bool is_left = static_cast<std::uint32_t>(i) < from_left;
      const std::size_t index = (is_left ? own.left : own.right - from_left) + i;
      return is_left ? job.left(index) : job.right(index);
    });
    staged.merge(0, from_left, count, job.compare);
    staged.store(job, begin);
  });
}

template <typename T> tile_split* allocate_splits(device_work& work, std::size_t count) {
  return work.allocate<tile_split>(detail::divide_up(count, merge_tile<T>::size));
}

template <typename Iterator, typename Compare>
void merge_sort_by_tiles(device_work& work, Iterator first, std::size_t count, const Compare& compare) {
  using T = iterator_value_t<Iterator>;
  using tile = merge_tile<T, sizeof(T) <= merge_shape::bytes_for_each_item ? sort_tile_items : sort_tile_items / 2>;
  auto pass = merge_sort_pass<Iterator, Compare>::first(work, first, count, compare, tile::size);
  tile_split* const splits = detail::allocate_splits<T>(work, count);
  detail::for_each_tile<tile::items>(work, detail::divide_up(count, tile::size), [=](sycl::nd_item<1> item) {
    const std::size_t begin = item.get_group(0) * tile::size;
    tile staged(item, detail::tile_count<tile::size>(begin, count),
                [&](std::size_t i) { return pass.left(begin + i); });
    staged.sort(pass.compare);
    staged.store(pass, begin);
  });
  pass.merge_all([&](const auto& next) { detail::merge_by_tiles(work, next, splits); });
}

} // namespace falx::detail

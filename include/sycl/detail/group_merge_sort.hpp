#pragma once

// A stable merge sort that the work-items of a group run together, in place, with O(n log² n) comparisons.
//
// It uses no scratch memory, because sycl_ext_oneapi_group_sort lets all groups pass the same scratch memory while they
// sort ranges of different lengths. Which barriers it reaches depends only on the range's length.

#include <sycl/detail/monoid.hpp>
#include <sycl/group_functions.hpp>

#include <cstddef>

namespace falx::detail {

/// A tile is `Held` elements for each work-item: as many as the group can permute through its private memory.
template <std::size_t Held, typename Value, typename Group, typename Iterator, typename Less> class group_merge_sort {
  using index = std::ptrdiff_t;

public:
  group_merge_sort(Group g, Iterator first, Less less)
      : m_group(g), m_first(first), m_less(less), m_item(static_cast<index>(g.get_local_linear_id())),
        m_items(static_cast<index>(g.get_local_linear_range())) {}

  /// Sorts at most one tile. The caller's barrier must come first.
  void sort_tile(index begin, index end) {
    for (index run = 1; run < end - begin; run *= 2)
      permute(begin, end, [&](index i, const Value& value) {
        const index start = begin + ((i - begin) & ~(2 * run - 1));
        return merged_position({start, lesser(start + run, end), lesser(start + 2 * run, end)}, i, value);
      });
  }

  void sort(index count) {
    sycl::group_barrier(m_group);
    for (index begin = 0; begin < count; begin += tile()) sort_tile(begin, lesser(begin + tile(), count));
    for (index run = tile(); run < count; run *= 2)
      for (index begin = 0; begin + run < count; begin += 2 * run)
        merge({begin, begin + run, lesser(begin + 2 * run, count)});
  }

private:
  /// Two sorted runs that lie side by side.
  struct runs {
    index begin;
    index middle;
    index end;
  };

  static index lesser(index left, index right) noexcept { return left < right ? left : right; }
  index tile() const noexcept { return m_items * static_cast<index>(Held); }
  Value at(index i) const { return m_first[i]; }

  /// The first index for which the predicate is false, given that it is true for all before that one.
  template <typename Predicate> static index partition_point(index low, index high, const Predicate& predicate) {
    while (low < high) {
      const index probe = low + (high - low) / 2;
      if (predicate(probe))
        low = probe + 1;
      else
        high = probe;
    }
    return low;
  }

  /// Among equal elements, those of the first run go first.
  index merged_position(const runs& pair, index i, const Value& value) {
    const bool in_first = i < pair.middle;
    const index others =
        partition_point(in_first ? pair.middle : pair.begin, in_first ? pair.end : pair.middle, [&](index probe) {
          const Value other = at(probe);
          return in_first ? static_cast<bool>(m_less(other, value)) : !m_less(value, other);
        });
    return i + others - pair.middle;
  }

  /// Moves each element of at most one tile to `destination(index, element)`.
  template <typename Destination> void permute(index begin, index end, const Destination& destination) {
    maybe<Value> values[Held];
    index places[Held] = {};
    for (std::size_t slot = 0; slot < Held; ++slot) {
      const index i = begin + m_item + static_cast<index>(slot) * m_items;
      if (i >= end) continue;
      values[slot] = maybe<Value>(at(i));
      places[slot] = destination(i, values[slot].value);
    }
    sycl::group_barrier(m_group);
    for (std::size_t slot = 0; slot < Held; ++slot)
      if (values[slot].present) m_first[places[slot]] = values[slot].value;
    sycl::group_barrier(m_group);
  }

  void reverse(index begin, index end) {
    for (index low = begin + m_item, high = end - 1 - m_item; low < high; low += m_items, high -= m_items) {
      const Value displaced = at(low);
      m_first[low] = at(high);
      m_first[high] = displaced;
    }
  }

  /// Rotates the elements so that the first half of the range holds those that belong there, still as two runs.
  /// Leaves that half in `pair`, and returns where the second half's two runs meet.
  index split(runs& pair) {
    const index half = (pair.end - pair.begin) / 2;
    const index cut = pair.begin + half;
    // The first half takes the first run up to `first_stop`, and the second run up to `second_stop`.
    const index first_stop = partition_point(cut - lesser(half, pair.end - pair.middle), lesser(cut, pair.middle),
                                             [&](index i) { return !m_less(at(pair.middle + cut - i - 1), at(i)); });
    const index second_stop = pair.middle + cut - first_stop;
    sycl::group_barrier(m_group);
    reverse(first_stop, pair.middle);
    reverse(pair.middle, second_stop);
    sycl::group_barrier(m_group);
    reverse(first_stop, second_stop);
    sycl::group_barrier(m_group);
    pair = {pair.begin, first_stop, cut};
    return second_stop;
  }

  /// Halves the problem until a part fits a tile. Kernels cannot recurse, so second halves wait on a stack.
  void merge(runs pair) {
    constexpr int most_halvings = 40;
    index middles[most_halvings];
    index ends[most_halvings];
    for (int waiting = 0;; --waiting) {
      for (; pair.end - pair.begin > tile(); ++waiting) {
        ends[waiting] = pair.end;
        middles[waiting] = split(pair);
      }
      permute(pair.begin, pair.end, [&](index i, const Value& value) { return merged_position(pair, i, value); });
      if (waiting == 0) return;
      pair = {pair.end, middles[waiting - 1], ends[waiting - 1]};
    }
  }

  Group m_group;
  Iterator m_first;
  Less m_less;
  index m_item;
  index m_items;
};

} // namespace falx::detail

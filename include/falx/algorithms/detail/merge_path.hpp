#pragma once

// The parts of merging that chunks and tiles share. A merge job describes pairs of sorted runs whose merged results
// are consecutive in the output. It has these members:
//   value_type, `compare`, `total` (the length of the whole output),
//   pair_at(position), left(i), right(i), store(position, value).

#include <falx/algorithms/detail/device_work.hpp>

#include <algorithm>
#include <cstddef>

namespace falx::detail {

struct run_pair {
  std::size_t output; ///< Where the merged run starts.
  std::size_t left;
  std::size_t left_count;
  std::size_t right;
  std::size_t right_count;

  std::size_t end() const noexcept { return output + left_count + right_count; }
};

/// How many of the first `taken` merged elements come from the left run. Among equals, the left run's come first.
/// While the candidates are far apart, it tries only multiples of `Alignment`. Searches for such multiples then share
/// those reads in the caches.
template <std::size_t Alignment = 1, typename Index, typename Left, typename Right, typename Compare>
Index merge_path(Index taken, const Left& left, Index left_count, const Right& right, Index right_count,
                 const Compare& compare) {
  Index low = taken > right_count ? taken - right_count : 0;
  Index high = std::min(taken, left_count);
  while (low < high) {
    Index middle = low + (high - low) / 2;
    if (Alignment > 1 && middle - low >= Alignment) middle -= middle % Alignment;
    const bool right_is_first = compare(right(taken - 1 - middle), left(middle));
    low = right_is_first ? low : middle + 1;
    high = right_is_first ? middle : high;
  }
  return low;
}

/// The same, for a position of a job's output that lies within the pair, or at its end.
template <std::size_t Alignment = 1, typename Job>
std::size_t merge_path(const Job& job, const run_pair& pair, std::size_t position) {
  return detail::merge_path<Alignment>(
      position - pair.output, [&](std::size_t i) { return job.left(pair.left + i); }, pair.left_count,
      [&](std::size_t i) { return job.right(pair.right + i); }, pair.right_count, job.compare);
}

template <typename Left, typename Right, typename Out, typename Compare> struct merge_two_ranges {
  using value_type = std::common_type_t<iterator_value_t<Left>, iterator_value_t<Right>>;

  run_pair pair_at(std::size_t) const noexcept { return {0, 0, left_count, 0, total - left_count}; }
  value_type left(std::size_t i) const { return detail::at(left_range, i); }
  value_type right(std::size_t i) const { return detail::at(right_range, i); }
  void store(std::size_t position, const value_type& value) const { detail::at(out, position) = value; }

  Left left_range;
  Right right_range;
  Out out;
  Compare compare;
  std::size_t left_count;
  std::size_t total;
};

/// One pass of a merge sort, from the user's range to a spare array or back. The direction is a run-time value, so that
/// one kernel serves both.
template <typename Iterator, typename Compare> struct merge_sort_pass {
  using value_type = iterator_value_t<Iterator>;

  run_pair pair_at(std::size_t position) const noexcept {
    const std::size_t first = position / (2 * run) * (2 * run);
    const std::size_t middle = std::min(total, first + run);
    return {first, first, middle - first, middle, std::min(run, total - middle)};
  }

  value_type left(std::size_t i) const {
    if constexpr (std::is_pointer_v<Iterator>) {
      return (reads_spare ? spare : range)[i];
    } else {
      return reads_spare ? spare[i] : static_cast<value_type>(detail::at(range, i));
    }
  }
  value_type right(std::size_t i) const { return left(i); }

  void store(std::size_t position, const value_type& value) const {
    if constexpr (std::is_pointer_v<Iterator>) {
      (writes_spare ? spare : range)[position] = value;
    } else if (writes_spare) {
      spare[position] = value;
    } else {
      detail::at(range, position) = value;
    }
  }

  /// Returns the pass that makes the initial runs. It writes to whichever array makes the last pass end in the user's
  /// range.
  static merge_sort_pass first(device_work& work, Iterator data, std::size_t count, const Compare& order,
                               std::size_t first_run) {
    bool is_odd = false;
    for (std::size_t length = first_run; length < count; length *= 2) is_odd = !is_odd;
    return {data,  count > first_run ? work.allocate<value_type>(count) : nullptr, order, count, first_run, false,
            is_odd};
  }

  /// Calls `merge(pass)` for each pass that follows the first.
  template <typename Merge> void merge_all(const Merge& merge) {
    for (; run < total; run *= 2) {
      reads_spare = writes_spare;
      writes_spare = !writes_spare;
      merge(*this);
    }
  }

  Iterator range;
  value_type* spare;
  Compare compare;
  std::size_t total;
  std::size_t run;
  bool reads_spare;
  bool writes_spare;
};

} // namespace falx::detail

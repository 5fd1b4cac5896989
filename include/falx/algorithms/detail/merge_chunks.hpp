#pragma once

// Merging and merge sort by chunks of the output.

#include <falx/algorithms/detail/chunks.hpp>
#include <falx/algorithms/detail/merge_path.hpp>
#include <falx/algorithms/detail/tiles.hpp>

#include <cstddef>

namespace falx::detail {

/// Writes the positions from `begin` to `end`, all within one pair.
template <typename Job> void merge_stretch(const Job& job, const run_pair& pair, std::size_t begin, std::size_t end) {
  using T = typename Job::value_type;
  const std::size_t from_left = detail::merge_path(job, pair, begin);
  const std::size_t to_left = detail::merge_path(job, pair, end);
  std::size_t left = pair.left + from_left;
  std::size_t left_end = pair.left + to_left;
  std::size_t right = pair.right + (begin - pair.output - from_left);
  std::size_t right_end = pair.right + (end - pair.output - to_left);

  // Merge from both ends at once. The loop has no data-dependent branch, and the two ends are independent dependency
  // chains that the processor overlaps.
  while (left + 1 < left_end && right + 1 < right_end) {
    const T low_left = job.left(left);
    const T low_right = job.right(right);
    const T high_left = job.left(left_end - 1);
    const T high_right = job.right(right_end - 1);
    const bool right_is_lowest = job.compare(low_right, low_left);
    const bool left_is_highest = job.compare(high_right, high_left);
    job.store(begin++, right_is_lowest ? low_right : low_left);
    job.store(--end, left_is_highest ? high_left : high_right);
    right += right_is_lowest;
    left += !right_is_lowest;
    left_end -= left_is_highest;
    right_end -= !left_is_highest;
  }
  for (; begin < end; ++begin) {
    const bool takes_right = left == left_end || (right != right_end && job.compare(job.right(right), job.left(left)));
    job.store(begin, takes_right ? job.right(right++) : job.left(left++));
  }
}

template <typename Job> void merge_by_chunks(device_work& work, const Job& job) {
  detail::for_each_chunk(work, chunks(work, job.total, 4096), [=](chunk piece) {
    for (std::size_t begin = piece.begin; begin < piece.end;) {
      const run_pair pair = job.pair_at(begin);
      const std::size_t end = std::min(piece.end, pair.end());
      detail::merge_stretch(job, pair, begin, end);
      begin = end;
    }
  });
}

/// Sorts one of the first runs, by insertion.
template <std::size_t Run, typename Pass> void sort_short_run(const Pass& pass, std::size_t begin, std::size_t count) {
  using T = typename Pass::value_type;
  registers<T, Run> values;
  for (std::size_t i = 0; i < count; ++i) values[i] = pass.left(begin + i);
  for (std::size_t i = 1; i < count; ++i) {
    const T value = values[i];
    std::size_t place = i;
    for (; place > 0 && pass.compare(value, values[place - 1]); --place) values[place] = values[place - 1];
    values[place] = value;
  }
  for (std::size_t i = 0; i < count; ++i) pass.store(begin + i, values[i]);
}

template <typename Iterator, typename Compare>
void merge_sort_by_chunks(device_work& work, Iterator first, std::size_t count, const Compare& compare) {
  constexpr std::size_t run = sizeof(iterator_value_t<Iterator>) <= 32 ? 16 : 2;
  auto pass = merge_sort_pass<Iterator, Compare>::first(work, first, count, compare, run);
  detail::for_each_chunk(work, chunks(work, count, run * 64), [=](chunk piece) {
    for (std::size_t begin = piece.begin; begin < piece.end; begin += run)
      detail::sort_short_run<run>(pass, begin, std::min(run, piece.end - begin));
  });
  pass.merge_all([&](const auto& next) { detail::merge_by_chunks(work, next); });
}

} // namespace falx::detail

#pragma once

// Least-significant-digit radix sort by chunks: in each pass a chunk counts its digits, and then moves its keys.

#include <falx/algorithms/detail/chunks.hpp>
#include <falx/algorithms/detail/radix_keys.hpp>

#include <cstddef>
#include <utility>

namespace falx::detail {

/// Computes the output position of a chunk's first key of each digit. `counts` has a row for each chunk.
inline void find_digit_starts(const std::size_t* counts, std::size_t rows, std::size_t own_row, std::size_t* starts,
                              std::size_t* totals) {
  for (std::uint32_t digit = 0; digit < radix; ++digit) totals[digit] = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (row == own_row)
      for (std::uint32_t digit = 0; digit < radix; ++digit) starts[digit] = totals[digit];
    for (std::uint32_t digit = 0; digit < radix; ++digit) totals[digit] += counts[row * radix + digit];
  }
  std::size_t lower = 0;
  for (std::uint32_t digit = 0; digit < radix; ++digit) {
    starts[digit] += lower;
    lower += totals[digit];
  }
}

/// Each pass moves the data from one array to the other.
template <typename Order, typename Arrays>
void radix_sort_by_chunks(device_work& work, std::size_t count, Arrays from, Arrays to) {
  const chunks pieces(work, count, 65536);
  const std::size_t rows = pieces.count();
  std::size_t* const counts = work.allocate<std::size_t>(rows * radix);
  for (std::uint32_t pass = 0; pass < Order::passes; ++pass, std::swap(from, to)) {
    detail::for_each_chunk(work, pieces, [=](chunk piece) {
      std::size_t* const own = counts + piece.index * radix;
      for (std::uint32_t digit = 0; digit < radix; ++digit) own[digit] = 0;
      for (std::size_t i = piece.begin; i < piece.end; ++i) ++own[Order::digit(from.keys[i], pass)];
    });
    detail::for_each_chunk(work, pieces, [=](chunk piece) {
      std::size_t* const next = local_array<std::size_t, radix>();
      find_digit_starts(counts, rows, piece.index, next, local_array<std::size_t, radix>());
      for (std::size_t i = piece.begin; i < piece.end; ++i) {
        const auto key = from.keys[i];
        const std::size_t position = next[Order::digit(key, pass)]++;
        to.keys[position] = key;
        if constexpr (Arrays::has_values) to.values[position] = from.values[i];
      }
    });
  }
}

} // namespace falx::detail

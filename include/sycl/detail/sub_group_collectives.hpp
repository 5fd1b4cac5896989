#pragma once

// Shuffles, reductions and scans over a sub-group, in registers. Operands are combined in lane order.
//
// The width is a constant once a kernel is lowered, so each loop over it unrolls.

#include <sycl/detail/builtins.hpp>
#include <sycl/detail/monoid.hpp>

#include <cstdint>
#include <type_traits>

namespace falx::detail {

// `maybe_undef` is needed because a word may consist only of padding, and passing that must not be undefined behaviour.
inline std::uint32_t shuffle_word(__attribute__((maybe_undef)) std::uint32_t word, std::uint32_t lane) noexcept {
  return __falx_shuffle_32(word, lane);
}
inline std::uint64_t shuffle_word(__attribute__((maybe_undef)) std::uint64_t word, std::uint32_t lane) noexcept {
  return __falx_shuffle_64(word, lane);
}

/// Returns the value that `lane` passed, or arbitrary bytes if there is no such lane.
template <typename T> T shuffle(T value, std::uint32_t lane) noexcept {
  using word = std::conditional_t<alignof(T) >= 8, std::uint64_t, std::uint32_t>;
  word words[(sizeof(T) + sizeof(word) - 1) / sizeof(word)] = {};
  void* const bytes = __builtin_addressof(value);
  __builtin_memcpy(words, bytes, sizeof(T));
  for (word& each : words) each = detail::shuffle_word(each, lane);
  __builtin_memcpy(bytes, words, sizeof(T));
  return value;
}

/// An inclusive scan. Lanes numbered `count` and above take no part, and keep their values.
template <typename T, typename Op> T scan_lanes(T value, const Op& op, std::uint32_t count = 64) {
  const std::uint32_t lane = __falx_sub_group_lane();
  for (std::uint32_t distance = 1; distance < __falx_sub_group_width(); distance *= 2) {
    const T earlier = detail::shuffle(value, lane - distance);
    if (lane >= distance && lane < count) value = static_cast<T>(op(earlier, value));
  }
  return value;
}

/// Whether every sub-group of the work-group is full. The answer is the same in all of them, so they take the same
/// branch.
inline bool sub_groups_are_full() noexcept {
  return __falx_local_size(0) * __falx_local_size(1) * __falx_local_size(2) % __falx_sub_group_width() == 0;
}

/// A butterfly reduction over a full sub-group. Every lane gets the total, but each combines the operands in a
/// different order.
template <typename T, typename Op> T butterfly(T value, const Op& op) {
  for (std::uint32_t distance = 1; distance < __falx_sub_group_width(); distance *= 2)
    value = static_cast<T>(op(detail::shuffle(value, __falx_sub_group_lane() ^ distance), value));
  return value;
}

/// Leaves the total in the last lane. In a butterfly, that lane is the one that combines its operands in lane order.
template <typename T, typename Op> T total_in_last_lane(const T& value, const Op& op) {
  if constexpr (commutes_v<Op, T>)
    if (sub_groups_are_full()) return detail::butterfly(value, op);
  return detail::scan_lanes(value, op);
}

template <typename T, typename Op> T reduce_lanes(const T& value, const Op& op) {
  // Every lane must return the same value. A floating-point minimum or maximum depends on operand order (for -0 and +0,
  // or a NaN), so those broadcast the last lane's result.
  constexpr bool is_extreme = operation_v<Op> == operation::minimum || operation_v<Op> == operation::maximum;
  const T total = detail::total_in_last_lane(value, op);
  if constexpr (commutes_v<Op, T> && (!is_extreme || std::is_integral_v<T>))
    if (sub_groups_are_full()) return total;
  return detail::shuffle(total, __falx_sub_group_size() - 1);
}

} // namespace falx::detail

#pragma once

// What the lanes of a sub-group compute together, in registers. Operands keep the order of their lanes.
//
// The width is a constant once a kernel is lowered, so each loop over it unrolls.

#include <sycl/detail/builtins.hpp>
#include <sycl/detail/monoid.hpp>

#include <cstdint>
#include <type_traits>

namespace falx::detail {

// A word may be all padding, which must not count as passing an undefined value.
inline std::uint32_t shuffle_word(__attribute__((maybe_undef)) std::uint32_t word, std::uint32_t lane) noexcept {
  return __falx_shuffle_32(word, lane);
}
inline std::uint64_t shuffle_word(__attribute__((maybe_undef)) std::uint64_t word, std::uint32_t lane) noexcept {
  return __falx_shuffle_64(word, lane);
}

/// The value that `lane` passed, or arbitrary bytes where there is no such lane.
template <typename T> T shuffle(T value, std::uint32_t lane) noexcept {
  using word = std::conditional_t<alignof(T) >= 8, std::uint64_t, std::uint32_t>;
  word words[(sizeof(T) + sizeof(word) - 1) / sizeof(word)] = {};
  void* const bytes = __builtin_addressof(value);
  __builtin_memcpy(words, bytes, sizeof(T));
  for (word& each : words) each = shuffle_word(each, lane);
  __builtin_memcpy(bytes, words, sizeof(T));
  return value;
}

/// Lanes from `count` on take no part, and keep their values.
template <typename T, typename Op> T scan_lanes(T value, const Op& op, std::uint32_t count = 64) {
  const std::uint32_t lane = __falx_sub_group_lane();
  for (std::uint32_t distance = 1; distance < __falx_sub_group_width(); distance *= 2) {
    const T earlier = detail::shuffle(value, lane - distance);
    if (lane >= distance && lane < count) value = static_cast<T>(op(earlier, value));
  }
  return value;
}

/// Asked of the work-group, so that all its sub-groups take one path.
inline bool sub_groups_are_full() noexcept {
  return __falx_local_size(0) * __falx_local_size(1) * __falx_local_size(2) % __falx_sub_group_width() == 0;
}

/// Each lane of a full sub-group gets the total, but sees the operands in an order of its own.
template <typename T, typename Op> T butterfly(T value, const Op& op) {
  for (std::uint32_t distance = 1; distance < __falx_sub_group_width(); distance *= 2)
    value = static_cast<T>(op(detail::shuffle(value, __falx_sub_group_lane() ^ distance), value));
  return value;
}

/// The last lane of a butterfly sees its operands in order.
template <typename T, typename Op> T total_in_last_lane(const T& value, const Op& op) {
  if constexpr (commutes_v<Op, T>)
    if (sub_groups_are_full()) return detail::butterfly(value, op);
  return detail::scan_lanes(value, op);
}

template <typename T, typename Op> T reduce_lanes(const T& value, const Op& op) {
  // The lanes must agree, which the least of two zeros, or of a number and a NaN, would not.
  constexpr bool is_extreme = operation_v<Op> == operation::minimum || operation_v<Op> == operation::maximum;
  const T total = detail::total_in_last_lane(value, op);
  if constexpr (commutes_v<Op, T> && (!is_extreme || std::is_integral_v<T>))
    if (sub_groups_are_full()) return total;
  return detail::shuffle(total, __falx_sub_group_size() - 1);
}

} // namespace falx::detail

#pragma once

// Broadcasts, reductions and scans over a work-group. Each sub-group works in registers, and the sub-groups' totals are
// combined in local memory. Operands are combined in local id order. All sub-groups execute the same shuffles, because
// some OpenCL drivers implement a shuffle with a work-group barrier.

#include <sycl/detail/builtins.hpp>
#include <sycl/detail/sub_group_collectives.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail {

/// Returns an uninitialised array in local memory. Each call chain gets a separate one.
template <typename T, std::size_t Count = 1> T* local_array() noexcept {
  return static_cast<T*>(__falx_static_local_memory(sizeof(T) * Count, alignof(T)));
}

/// The same for a group function's own use. See `__falx_collective_memory`.
template <typename T, std::size_t Count = 1> T* collective_array() noexcept {
  return static_cast<T*>(__falx_collective_memory(sizeof(T) * Count, alignof(T)));
}

/// Returns the value of the one work-item for which `is_source` is true.
template <typename T> T broadcast_in_work_group(T value, bool is_source) noexcept {
  void* const own = __builtin_addressof(value);
  void* const shared = detail::collective_array<T>();
  if (is_source) __builtin_memcpy(__builtin_assume_aligned(shared, alignof(T)), own, sizeof(T));
  __falx_barrier();
  __builtin_memcpy(own, __builtin_assume_aligned(shared, alignof(T)), sizeof(T));
  __falx_barrier();
  return value;
}

template <typename T> struct prefix_and_total {
  T prefix; ///< The total of all earlier sub-groups. It is meaningless in the first.
  T total;
};

/// Combines `count` totals, starting from `carry` if there is one. Stores every running total if `KeepsEach` is true,
/// and otherwise only the last. One work-item calls it.
template <bool KeepsEach, typename T, typename Op>
void fold_totals(const T* totals, std::uint32_t count, const T& carry, bool has_carry, const Op& op, T* results) {
  T running = has_carry ? static_cast<T>(op(carry, totals[0])) : totals[0];
  for (std::uint32_t i = 1; i < count; ++i) {
    if (KeepsEach) results[i - 1] = running;
    running = static_cast<T>(op(running, totals[i]));
  }
  results[KeepsEach ? count - 1 : 0] = running;
}

/// Combines the values in the last lane of each sub-group. The prefix is computed only if `WithPrefix` is true.
///
/// There are as many slots as a GPU's work-group has sub-groups, and a group with more takes several rounds. Totals and
/// results use separate arrays, so the two barriers also make it safe to call this again immediately.
template <bool WithPrefix, typename T, typename Op>
prefix_and_total<T> combine_sub_groups(const T& in_last_lane, const Op& op) {
  constexpr std::uint32_t slots = 32;
  T* const totals = detail::collective_array<T, slots>();
  T* const results = detail::collective_array<T, (WithPrefix ? slots : 1)>();
  const std::uint32_t sub_groups = __falx_sub_group_count();
  // On the CPU every lane stores the same value. That compiles to scalar code, which is cheaper than masking off all
  // lanes but one.
  const std::uint32_t last_lane = __falx_sub_group_size() - 1;
  const bool acts = __falx_is_cpu() || __falx_sub_group_lane() == last_lane;
  const T value = __falx_is_cpu() ? detail::shuffle(in_last_lane, last_lane) : in_last_lane;

  prefix_and_total<T> sums{value, value};
  std::uint32_t first = 0;
  do {
    const std::uint32_t count = sub_groups - first < slots ? sub_groups - first : slots;
    const std::uint32_t slot = __falx_sub_group_id() - first;
    if (acts && slot < slots) totals[slot] = value;
    __falx_barrier();
    if (acts && slot == 0) detail::fold_totals<WithPrefix>(totals, count, sums.total, first != 0, op, results);
    __falx_barrier();
    if (WithPrefix && slot < slots) sums.prefix = slot == 0 ? sums.total : results[slot - 1];
    sums.total = results[WithPrefix ? count - 1 : 0];
    first += slots;
  } while (first < sub_groups);
  return sums;
}

template <typename T, typename Op> T reduce_work_group(const T& value, const Op& op) {
  return detail::combine_sub_groups<false>(detail::total_in_last_lane(value, op), op).total;
}

template <typename T> struct scan_result {
  T exclusive; ///< Meaningless for the first work-item.
  T inclusive;
  T total;
};

template <typename T, typename Op> scan_result<T> scan_sub_group(const T& value, const Op& op) {
  const T inclusive = detail::scan_lanes(value, op);
  return {detail::shuffle(inclusive, __falx_sub_group_lane() - 1), inclusive,
          detail::shuffle(inclusive, __falx_sub_group_size() - 1)};
}

template <typename T, typename Op> scan_result<T> scan_work_group(const T& value, const Op& op) {
  T inclusive = detail::scan_lanes(value, op);
  T exclusive = detail::shuffle(inclusive, __falx_sub_group_lane() - 1);
  const prefix_and_total<T> sums = detail::combine_sub_groups<true>(inclusive, op);
  if (__falx_sub_group_id() != 0) {
    inclusive = static_cast<T>(op(sums.prefix, inclusive));
    exclusive = __falx_sub_group_lane() == 0 ? sums.prefix : static_cast<T>(op(sums.prefix, exclusive));
  }
  return {exclusive, inclusive, sums.total};
}

} // namespace falx::detail

#pragma once

// What the work-items of a group compute together: each sub-group in registers, and their totals in local memory.
// Operands keep the order of their local ids. All sub-groups reach the same shuffles, since some OpenCL drivers make
// each a barrier of the whole group.

#include <sycl/detail/builtins.hpp>
#include <sycl/detail/sub_group_collectives.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail {

/// Uninitialised, and apart for each chain of calls.
template <typename T, std::size_t Count = 1> T* local_array() noexcept {
  return static_cast<T*>(__falx_static_local_memory(sizeof(T) * Count, alignof(T)));
}

/// The value of the one work-item that is the source.
template <typename T> T broadcast_in_work_group(T value, bool is_source) noexcept {
  void* const own = __builtin_addressof(value);
  void* const shared = local_array<T>();
  if (is_source) __builtin_memcpy(__builtin_assume_aligned(shared, alignof(T)), own, sizeof(T));
  __falx_barrier();
  __builtin_memcpy(own, __builtin_assume_aligned(shared, alignof(T)), sizeof(T));
  __falx_barrier();
  return value;
}

template <typename T> struct prefix_and_total {
  T prefix; ///< Of all that come before; meaningless for the first.
  T total;
};

/// Run by one work-item. Folds `count` totals, which follow `carry` if there is one. Stores each running total, or
/// only the last.
template <bool KeepsEach, typename T, typename Op>
void fold_totals(const T* totals, std::uint32_t count, const T& carry, bool has_carry, const Op& op, T* results) {
  T running = has_carry ? static_cast<T>(op(carry, totals[0])) : totals[0];
  for (std::uint32_t i = 1; i < count; ++i) {
    if (KeepsEach) results[i - 1] = running;
    running = static_cast<T>(op(running, totals[i]));
  }
  results[KeepsEach ? count - 1 : 0] = running;
}

/// Combines one value from each sub-group: its last lane's. The prefix is computed only on request.
///
/// Local memory holds a GPU's most sub-groups, and a group with more takes several rounds. Totals and results lie
/// apart, so two barriers also make it safe to call this again at once.
template <bool WithPrefix, typename T, typename Op>
prefix_and_total<T> combine_sub_groups(const T& in_last_lane, const Op& op) {
  constexpr std::uint32_t slots = 32;
  T* const totals = local_array<T, slots>();
  T* const results = local_array<T, (WithPrefix ? slots : 1)>();
  const std::uint32_t sub_groups = __falx_sub_group_count();
  // On the CPU, what all lanes do alike is scalar code, which costs less than masking all but one.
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

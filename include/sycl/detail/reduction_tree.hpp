#pragma once

// Combines the work-groups' partial results inside the kernel that computed them.
//
// Groups are divided into batches. Each group stores its result and increments its batch's counter, and the last group
// to arrive combines the batch. The batches' results are then combined in the same way. No group waits for another, and
// operands are combined in the same order on every run.

#include <sycl/atomic_ref.hpp>
#include <sycl/detail/command_group.hpp>
#include <sycl/detail/reduction_accumulators.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail {

constexpr std::size_t divide_up(std::size_t dividend, std::size_t divisor) noexcept {
  return dividend / divisor + (dividend % divisor != 0);
}

template <std::size_t Index, typename T> struct indexed {
  T value;
};

/// One group's results, for all the variables.
template <typename Indices, typename... Variables> struct group_results;
template <std::size_t... Index, typename... Variables>
struct group_results<std::index_sequence<Index...>, Variables...>
    : indexed<Index, typename Variables::partial[Variables::extent]>... {};

template <std::size_t Index, typename T> T& get_indexed(indexed<Index, T>& slot) noexcept { return slot.value; }

struct reduction_tree {
  /// One of the counters is reserved for combining the batches' results.
  static constexpr std::size_t max_batches = scratch_counter_bytes / sizeof(std::uint32_t) - 1;

  /// `values` is the number of values in one group's result.
  reduction_tree(std::size_t group_count, std::size_t values) noexcept : groups(group_count) {
    constexpr std::size_t quickly_combined = 8192;
    while ((values << batch_shift) < quickly_combined || (max_batches << batch_shift) < groups) ++batch_shift;
  }

  /// How many results the scratch memory must hold.
  std::size_t result_count() const noexcept { return groups + max_batches; }

  template <std::size_t... Index, typename... Accumulators>
  void finish(std::size_t group, group_position place, std::index_sequence<Index...>, Accumulators&... sums) const {
    using results_type = group_results<std::index_sequence<Index...>, typename Accumulators::variable_type...>;
    auto* const counters = static_cast<std::uint32_t*>(scratch);
    auto* results = reinterpret_cast<results_type*>(static_cast<char*>(scratch) + scratch_counter_bytes);

    std::size_t node = group;
    std::size_t nodes = groups;
    for (bool is_batch = false;; is_batch = true) {
      (sums.publish(place,
                    [&](std::size_t i, const auto& sum) {
                      if (nodes == 1) {
                        sums.variable.store_result(i, sum);
                      } else {
                        detail::get_indexed<Index>(results[node])[i] = sum;
                      }
                    }),
       ...);
      if (nodes == 1) return;

      const unsigned shift = is_batch ? 8 : batch_shift;
      const std::size_t parent = node >> shift;
      const std::size_t first = parent << shift;
      const std::size_t siblings = nodes - first < (std::size_t{1} << shift) ? nodes - first : std::size_t{1} << shift;
      if (!arrives_last(counters[is_batch ? max_batches : parent], siblings, place)) return;

      (sums.gather(place, siblings, [&](std::size_t i) { return detail::get_indexed<Index>(results[first + i]); }),
       ...);
      results += nodes;
      node = parent;
      nodes = ((nodes - 1) >> shift) + 1;
    }
  }

  void* scratch = nullptr;
  std::size_t groups;
  unsigned batch_shift = 0; ///< A batch holds `1 << batch_shift` groups.

private:
  /// Counts this group as finished, and returns true if it is the last. That group sees all that the others stored, and
  /// resets the counter to zero for the next launch.
  static bool arrives_last(std::uint32_t& counter, std::size_t expected, group_position place) noexcept {
    __falx_barrier();
    std::uint32_t is_last = 0;
    if (place.item == 0) {
      const sycl::atomic_ref<std::uint32_t, sycl::memory_order::acq_rel, sycl::memory_scope::device> arrived(counter);
      is_last = arrived.fetch_add(1) == expected - 1;
      if (is_last) arrived.store(0, sycl::memory_order::relaxed);
    }
    return broadcast_in_work_group(is_last, place.item == 0) != 0;
  }
};

} // namespace falx::detail

#pragma once

// What the non-uniform groups share: each is a subset of a sub-group's lanes. A member's rank is the number of members
// in lower lanes.

#include <sycl/detail/adl.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/detail/work_group_collectives.hpp>
#include <sycl/id.hpp>
#include <sycl/range.hpp>

namespace falx::detail {

struct subset_state {
  std::uint64_t members; ///< A bit for each lane. It is meaningless if `is_alone`.
  std::uint32_t index;   ///< Which of its parent's parts this is.
  std::uint32_t parts;
  /// The work-item is the only member. The compiler folds this, so such a group needs no built-in and runs anywhere.
  bool is_alone;
};

/// The lanes below this one. Only a target with wide subsets pays for 64-bit arithmetic, here and in the next two.
inline std::uint64_t lanes_below(std::uint32_t lane) noexcept {
  return __falx_has_wide_subsets() ? (std::uint64_t{1} << lane) - 1 : (1U << lane) - 1;
}

inline std::uint32_t count_lanes(std::uint64_t lanes) noexcept {
  return static_cast<std::uint32_t>(__falx_has_wide_subsets() ? __builtin_popcountll(lanes)
                                                              : __builtin_popcount(static_cast<std::uint32_t>(lanes)));
}

/// `count` lanes from `first` on. There is at least one.
inline std::uint64_t run_of_lanes(std::uint32_t first, std::uint32_t count) noexcept {
  return __falx_has_wide_subsets() ? ~std::uint64_t{0} >> (64 - count) << first : ~0U >> (32 - count) << first;
}

inline std::uint64_t subset_ballot(bool predicate, std::uint64_t members) noexcept {
  if (__falx_has_wide_subsets()) return __falx_ballot(predicate) & members;
  return __falx_subset_ballot(predicate, static_cast<std::uint32_t>(members));
}

struct subsets;

namespace adl_barrier {

/// If `Size` is not 0, the members are that many consecutive lanes, starting at a multiple of it.
template <std::size_t Size> class lane_subset {
public:
  using id_type = sycl::id<1>;
  using range_type = sycl::range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr sycl::memory_scope fence_scope = sycl::memory_scope::sub_group;

  explicit lane_subset(const subset_state& state) noexcept : state_(state) {}

  id_type get_group_id() const noexcept { return get_group_linear_id(); }
  id_type get_local_id() const noexcept { return get_local_linear_id(); }
  range_type get_group_range() const noexcept { return get_group_linear_range(); }
  range_type get_local_range() const noexcept { return get_local_linear_range(); }
  linear_id_type get_group_linear_id() const noexcept { return state_.index; }
  linear_id_type get_group_linear_range() const noexcept { return state_.parts; }
  linear_id_type get_local_linear_id() const noexcept {
    if constexpr (Size != 0) return __falx_sub_group_lane() & (Size - 1);
    return state_.is_alone ? 0 : members_below(__falx_sub_group_lane());
  }
  linear_id_type get_local_linear_range() const noexcept {
    if constexpr (Size != 0) return Size;
    return state_.is_alone ? 1 : detail::count_lanes(state_.members);
  }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

private:
  friend subsets;

  std::uint32_t members_below(std::uint32_t lane) const noexcept {
    return detail::count_lanes(state_.members & detail::lanes_below(lane));
  }

  std::uint32_t lane_of(std::uint32_t rank) const noexcept {
    if constexpr (Size != 0) return __falx_sub_group_lane() - get_local_linear_id() + rank;
    std::uint32_t lane = __falx_has_wide_subsets() && members_below(32) <= rank ? 32 : 0;
    for (std::uint32_t step = 16; step != 0; step /= 2) lane += members_below(lane + step) <= rank ? step : 0;
    return lane;
  }

  subset_state state_;
};

} // namespace adl_barrier

/// The collectives of a subset.
struct subsets {
  template <std::size_t Size> static subset_state state_of(const lane_subset<Size>& g) noexcept { return g.state_; }

  template <std::size_t Size> static void barrier(const lane_subset<Size>& g) noexcept {
    if (!g.state_.is_alone) __falx_subset_barrier(static_cast<std::uint32_t>(g.state_.members));
  }

  template <std::size_t Size> static bool any(const lane_subset<Size>& g, bool predicate) noexcept {
    return g.state_.is_alone ? predicate : detail::subset_ballot(predicate, g.state_.members) != 0;
  }

  /// Returns the value of the member with that rank, or the caller's own if there is none.
  template <std::size_t Size, typename T> static T shuffle(const lane_subset<Size>& g, T value, std::uint32_t rank) {
    if (g.state_.is_alone) return value;
    const std::uint32_t lane = rank < g.get_local_linear_range() ? g.lane_of(rank) : __falx_sub_group_lane();
    std::uint32_t words[(sizeof(T) + 3) / 4] = {};
    void* const bytes = __builtin_addressof(value);
    __builtin_memcpy(words, bytes, sizeof(T));
    for (std::uint32_t& each : words) each = shuffle_word(each, lane, static_cast<std::uint32_t>(g.state_.members));
    __builtin_memcpy(bytes, words, sizeof(T));
    return value;
  }

  /// An inclusive scan. The number of rounds is a constant, so that the loop unrolls.
  template <std::size_t Size, typename T, typename Op>
  static T scan(const lane_subset<Size>& g, T value, const Op& op) {
    if (g.state_.is_alone) return value;
    const std::uint32_t rank = g.get_local_linear_id();
    for (std::uint32_t distance = 1; distance < (Size != 0 ? Size : __falx_sub_group_width()); distance *= 2) {
      const T earlier = subsets::shuffle(g, value, rank - distance);
      if (rank >= distance) value = static_cast<T>(op(earlier, value));
    }
    return value;
  }

  template <std::size_t Size, typename T> static T from_last(const lane_subset<Size>& g, const T& value) {
    return subsets::shuffle(g, value, g.get_local_linear_range() - 1);
  }

private:
  // A word may consist only of padding, and passing that must not be undefined behaviour.
  static std::uint32_t shuffle_word(__attribute__((maybe_undef)) std::uint32_t word, std::uint32_t lane,
                                    std::uint32_t members) noexcept {
    return __falx_subset_shuffle(word, lane, members);
  }
};

} // namespace falx::detail

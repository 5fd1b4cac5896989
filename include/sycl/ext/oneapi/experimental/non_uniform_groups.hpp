#pragma once

// sycl_ext_oneapi_non_uniform_groups and sycl_ext_oneapi_tangle: groups made of some of a sub-group's work-items.

#include <sycl/detail/hide_macros.inc>

#include <sycl/aspect.hpp>
#include <sycl/detail/lane_subset.hpp>
#include <sycl/group_functions.hpp>

#include <type_traits>

namespace sycl::ext::oneapi::experimental {

template <typename ParentGroup> class fragment : public falx::detail::lane_subset<0> {
public:
  using lane_subset::lane_subset;
};

template <std::size_t Size, typename ParentGroup> class chunk : public falx::detail::lane_subset<Size> {
public:
  using falx::detail::lane_subset<Size>::lane_subset;
  operator fragment<ParentGroup>() const noexcept {
    return fragment<ParentGroup>(falx::detail::subsets::state_of(*this));
  }
};

template <typename ParentGroup> class tangle : public falx::detail::lane_subset<0> {
public:
  using lane_subset::lane_subset;
};

// The names in DPC++ 2025.3. A ballot group has its own class, so that it differs from an opportunistic group.
template <typename ParentGroup> class ballot_group : public falx::detail::lane_subset<0> {
public:
  using lane_subset::lane_subset;
};
template <std::size_t Size, typename ParentGroup> using fixed_size_group = chunk<Size, ParentGroup>;
template <typename ParentGroup> using tangle_group = tangle<ParentGroup>;
using opportunistic_group = fragment<sycl::sub_group>;

template <typename T> struct is_user_constructed_group : std::bool_constant<falx::detail::is_subset_v<T>> {};
template <typename T>
struct is_fixed_topology_group : std::bool_constant<is_group_v<T> && !falx::detail::is_subset_v<T>> {};
template <int Dimensions> class root_group;
template <int Dimensions> struct is_fixed_topology_group<root_group<Dimensions>> : std::true_type {};
template <typename T> inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;
template <typename T> inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

template <typename T> inline constexpr bool is_fragment_v = false;
template <typename T> inline constexpr bool is_fragment_v<sycl::ext::oneapi::experimental::fragment<T>> = true;
template <typename T> inline constexpr bool is_chunk_v = false;
template <std::size_t Size, typename T>
inline constexpr bool is_chunk_v<sycl::ext::oneapi::experimental::chunk<Size, T>> = true;

template <sycl::aspect Aspect> void require_aspect() noexcept { __falx_require_aspect(static_cast<unsigned>(Aspect)); }

/// Returns the work-items of the parent whose `index`, which is 0 or 1, is the same as the caller's.
template <typename Group> subset_state split_in_two(Group parent, bool index) noexcept {
  sycl::group_barrier(parent);
  std::uint64_t all = 0;
  std::uint64_t second = 0;
  if constexpr (is_sub_group_v<Group>) {
    all = detail::run_of_lanes(0, parent.get_local_linear_range());
    second = __falx_ballot(index);
  } else {
    if (subsets::state_of(parent).is_alone) return {0, index, 2, true};
    all = subsets::state_of(parent).members;
    second = detail::subset_ballot(index, all);
  }
  return {index ? second : all & ~second, index, 2, false};
}

template <std::size_t Size, typename Group> subset_state split_evenly(Group parent) noexcept {
  const std::uint32_t size = Size <= 32 ? Size : __falx_has_wide_subsets() ? 64 : 32;
  return {detail::run_of_lanes(__falx_sub_group_lane() & ~(size - 1), size), parent.get_local_linear_id() / size,
          parent.get_local_linear_range() / size, false};
}

template <typename Group> subset_state converged_lanes(Group /*parent*/) noexcept {
  const std::uint64_t members = __falx_has_wide_subsets() ? __falx_ballot(true) : __falx_tangle();
  __falx_subset_barrier(static_cast<std::uint32_t>(members));
  return {members, 0, 1, false};
}

template <std::size_t Size> inline constexpr bool is_power_of_two_v = Size != 0 && (Size & (Size - 1)) == 0;

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <typename Group>
std::enable_if_t<falx::detail::is_sub_group_v<Group> || falx::detail::is_fragment_v<Group>, fragment<Group>>
binary_partition(Group parent, bool predicate) noexcept {
  falx::detail::require_aspect<aspect::ext_oneapi_fragment>();
  return fragment<Group>(falx::detail::split_in_two(parent, predicate));
}

template <std::size_t Size, typename Group>
std::enable_if_t<(falx::detail::is_sub_group_v<Group> || falx::detail::is_chunk_v<Group>) &&
                     falx::detail::is_power_of_two_v<Size>,
                 chunk<Size, Group>>
chunked_partition(Group parent) noexcept {
  falx::detail::require_aspect<aspect::ext_oneapi_chunk>();
  sycl::group_barrier(parent);
  return chunk<Size, Group>(falx::detail::split_evenly<Size>(parent));
}

template <typename Group>
std::enable_if_t<falx::detail::is_sub_group_v<Group>, tangle<Group>> entangle(Group parent) noexcept {
  falx::detail::require_aspect<aspect::ext_oneapi_tangle>();
  return tangle<Group>(falx::detail::converged_lanes(parent));
}

/// Unlike in `binary_partition`, the group whose predicate is true has the id 0.
template <typename Group>
std::enable_if_t<falx::detail::is_sub_group_v<Group>, ballot_group<Group>> get_ballot_group(Group parent,
                                                                                            bool predicate) noexcept {
  falx::detail::require_aspect<aspect::ext_oneapi_ballot_group>();
  return ballot_group<Group>(falx::detail::split_in_two(parent, !predicate));
}

/// Unlike `chunked_partition`, it does not wait for the parent's other work-items.
template <std::size_t Size, typename Group>
std::enable_if_t<falx::detail::is_sub_group_v<Group> && falx::detail::is_power_of_two_v<Size>, chunk<Size, Group>>
get_fixed_size_group(Group parent) noexcept {
  falx::detail::require_aspect<aspect::ext_oneapi_fixed_size_group>();
  return chunk<Size, Group>(falx::detail::split_evenly<Size>(parent));
}

template <typename Group>
std::enable_if_t<falx::detail::is_sub_group_v<Group>, tangle<Group>> get_tangle_group(Group parent) noexcept {
  falx::detail::require_aspect<aspect::ext_oneapi_tangle_group>();
  return tangle<Group>(falx::detail::converged_lanes(parent));
}

namespace this_kernel {

/// The extension lets an implementation choose which work-items count as simultaneous. Here each is a group of its own,
/// which is right on every device and in any branch.
template <typename Group = sycl::sub_group> fragment<Group> get_opportunistic_group() noexcept {
  return fragment<Group>({0, 0, 1, true});
}

} // namespace this_kernel

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>

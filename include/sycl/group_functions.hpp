#pragma once

// Barriers, broadcasts and shuffles.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/checks.hpp>
#include <sycl/detail/lane_subset.hpp>
#include <sycl/detail/work_group_collectives.hpp>
#include <sycl/group.hpp>
#include <sycl/sub_group.hpp>

#include <type_traits>

namespace sycl::ext::oneapi::experimental {
template <typename ParentGroup> class fragment;
template <std::size_t Size, typename ParentGroup> class chunk;
template <typename ParentGroup> class tangle;
template <typename ParentGroup> class ballot_group;
} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

/// Whether this is a non-uniform group, and so a `lane_subset`.
template <typename T> inline constexpr bool is_subset_v = false;
template <typename T> inline constexpr bool is_subset_v<sycl::ext::oneapi::experimental::fragment<T>> = true;
template <typename T> inline constexpr bool is_subset_v<sycl::ext::oneapi::experimental::tangle<T>> = true;
template <typename T> inline constexpr bool is_subset_v<sycl::ext::oneapi::experimental::ballot_group<T>> = true;
template <std::size_t Size, typename T>
inline constexpr bool is_subset_v<sycl::ext::oneapi::experimental::chunk<Size, T>> = true;

} // namespace falx::detail

namespace sycl {

template <typename T> struct is_group : std::bool_constant<falx::detail::is_subset_v<T>> {};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};
template <> struct is_group<sub_group> : std::true_type {};
template <typename T> inline constexpr bool is_group_v = is_group<T>::value;

} // namespace sycl

namespace falx::detail {

template <typename Group, typename Result> using if_group = std::enable_if_t<sycl::is_group_v<Group>, Result>;

template <typename Group> inline constexpr bool is_sub_group_v = std::is_same_v<Group, sycl::sub_group>;
template <typename Group, typename Result>
using if_sub_group = std::enable_if_t<is_sub_group_v<Group> || is_subset_v<Group>, Result>;

/// A group function must order the group's memory accesses before the call with those after it. Work-group functions
/// contain barriers already. Sub-group functions use shuffles and votes, which do not order memory, so they call this.
template <typename Group> void order_sub_group([[maybe_unused]] const Group& g) noexcept {
  if constexpr (is_sub_group_v<Group>) __falx_sub_group_barrier();
  if constexpr (is_subset_v<Group>) subsets::barrier(g);
}

#ifdef __FALX_SANITIZE_SYCL__
/// Has the checker report an argument that differs from the leader's. Only numbers and pointers are compared.
template <typename Group, typename T>
void check_same([[maybe_unused]] const Group& g, const char* parameter, [[maybe_unused]] const T& value) noexcept {
  if constexpr (std::is_scalar_v<T> && sizeof(T) <= sizeof(std::uint64_t)) {
    std::uint64_t own = 0;
    __builtin_memcpy(&own, &value, sizeof(T));
    std::uint64_t leaders = 0;
    if constexpr (is_subset_v<Group>)
      leaders = subsets::shuffle(g, own, 0);
    else if constexpr (is_sub_group_v<Group>)
      leaders = detail::shuffle(own, 0);
    else
      leaders = detail::broadcast_in_work_group(own, g.leader());
    if (own != leaders) __falx_checked_mismatch(parameter, own, leaders);
  }
}
#endif

} // namespace falx::detail

namespace sycl {

template <typename Group>
falx::detail::if_group<Group, void> group_barrier(Group g, memory_scope fence_scope = Group::fence_scope) {
  const bool is_wider = fence_scope > Group::fence_scope;
  if (is_wider) __falx_fence(memory_order::acq_rel, fence_scope);
  if constexpr (falx::detail::is_sub_group_v<Group> || falx::detail::is_subset_v<Group>) {
    falx::detail::order_sub_group(g);
  } else {
    __falx_barrier();
  }
  if (is_wider) __falx_fence(memory_order::acquire, fence_scope);
}

template <typename Group, typename T>
falx::detail::if_group<Group, T> group_broadcast(Group g, T x, typename Group::linear_id_type local_linear_id = 0) {
  FALX_IF_CHECKED(falx::detail::check_same(g, "local_linear_id", local_linear_id);)
  falx::detail::order_sub_group(g);
  if constexpr (falx::detail::is_subset_v<Group>) {
    return falx::detail::subsets::shuffle(g, x, local_linear_id);
  } else if constexpr (falx::detail::is_sub_group_v<Group>) {
    return falx::detail::shuffle(x, local_linear_id);
  } else {
    return falx::detail::broadcast_in_work_group(x, g.get_local_linear_id() == local_linear_id);
  }
}

template <typename Group, typename T>
falx::detail::if_group<Group, T> group_broadcast(Group g, T x, typename Group::id_type local_id) {
  const auto linear_id = falx::detail::linearize(local_id, g.get_local_range());
  return sycl::group_broadcast(g, x, static_cast<typename Group::linear_id_type>(linear_id));
}

template <typename Group, typename T>
falx::detail::if_sub_group<Group, T> select_from_group(Group g, T x, typename Group::id_type remote_local_id) {
  falx::detail::order_sub_group(g);
  if constexpr (falx::detail::is_sub_group_v<Group>) {
    return g.shuffle(x, remote_local_id);
  } else {
    return falx::detail::subsets::shuffle(g, x, static_cast<std::uint32_t>(remote_local_id[0]));
  }
}

template <typename Group, typename T>
falx::detail::if_sub_group<Group, T> shift_group_left(Group g, T x, typename Group::linear_id_type delta = 1) {
  FALX_IF_CHECKED(falx::detail::check_same(g, "delta", delta);)
  falx::detail::order_sub_group(g);
  if constexpr (falx::detail::is_sub_group_v<Group>) {
    return g.shuffle_down(x, delta);
  } else {
    return falx::detail::subsets::shuffle(g, x, g.get_local_linear_id() + delta);
  }
}

template <typename Group, typename T>
falx::detail::if_sub_group<Group, T> shift_group_right(Group g, T x, typename Group::linear_id_type delta = 1) {
  FALX_IF_CHECKED(falx::detail::check_same(g, "delta", delta);)
  falx::detail::order_sub_group(g);
  if constexpr (falx::detail::is_sub_group_v<Group>) {
    return g.shuffle_up(x, delta);
  } else {
    return falx::detail::subsets::shuffle(g, x, g.get_local_linear_id() - delta);
  }
}

template <typename Group, typename T>
falx::detail::if_sub_group<Group, T> permute_group_by_xor(Group g, T x, typename Group::linear_id_type mask) {
  FALX_IF_CHECKED(falx::detail::check_same(g, "mask", mask);)
  falx::detail::order_sub_group(g);
  if constexpr (falx::detail::is_sub_group_v<Group>) {
    return g.shuffle_xor(x, mask);
  } else {
    return falx::detail::subsets::shuffle(g, x, g.get_local_linear_id() ^ mask);
  }
}

} // namespace sycl

#include <sycl/detail/restore_macros.inc>

#pragma once

// Algorithms over one value from each work-item. Any trivially copyable type and any associative operation will do.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/driver_collectives.hpp>
#include <sycl/detail/work_group_collectives.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/known_identity.hpp>

namespace falx::detail {

template <typename Group, typename T, typename Op>
scan_result<T> scan_group([[maybe_unused]] const Group& g, const T& value, const Op& op) {
  if constexpr (is_subset_v<Group>) {
    const T inclusive = subsets::scan(g, value, op);
    return {subsets::shuffle(g, inclusive, g.get_local_linear_id() - 1), inclusive, subsets::from_last(g, inclusive)};
  } else if constexpr (is_sub_group_v<Group>) {
    return detail::scan_sub_group(value, op);
  } else {
    return detail::scan_work_group(value, op);
  }
}

/// Returns the combination of all earlier work-items' values. The result is meaningless in the first work-item.
template <typename Group, typename T, typename Op> T combine_earlier(const Group& g, T value, const Op& op) {
  detail::order_sub_group(g);
  if (detail::combined_by_driver<group_result::exclusive, Group, Op>(value)) return value;
  return detail::scan_group(g, value, op).exclusive;
}

template <typename Op, typename T> constexpr T required_identity() {
  static_assert(sycl::has_known_identity_v<Op, T>,
                "this operation has no known identity for this type: pass an initial value");
  return sycl::known_identity_v<Op, T>;
}

} // namespace falx::detail

namespace sycl {

template <typename Group> falx::detail::if_group<Group, bool> any_of_group(Group g, bool predicate) {
  falx::detail::order_sub_group(g);
  if constexpr (falx::detail::is_subset_v<Group>) {
    return falx::detail::subsets::any(g, predicate);
  } else if constexpr (falx::detail::is_sub_group_v<Group>) {
    return __falx_ballot(predicate) != 0;
  } else {
    const bool in_sub_group = __falx_ballot(predicate) != 0;
    return falx::detail::combine_sub_groups<false>(std::uint32_t{in_sub_group}, bit_or<>()).total != 0;
  }
}
template <typename Group> falx::detail::if_group<Group, bool> all_of_group(Group g, bool predicate) {
  return !sycl::any_of_group(g, !predicate);
}
template <typename Group> falx::detail::if_group<Group, bool> none_of_group(Group g, bool predicate) {
  return !sycl::any_of_group(g, predicate);
}

template <typename Group, typename T, typename Predicate>
falx::detail::if_group<Group, bool> any_of_group(Group g, T x, Predicate predicate) {
  return sycl::any_of_group(g, static_cast<bool>(predicate(x)));
}
template <typename Group, typename T, typename Predicate>
falx::detail::if_group<Group, bool> all_of_group(Group g, T x, Predicate predicate) {
  return sycl::all_of_group(g, static_cast<bool>(predicate(x)));
}
template <typename Group, typename T, typename Predicate>
falx::detail::if_group<Group, bool> none_of_group(Group g, T x, Predicate predicate) {
  return sycl::none_of_group(g, static_cast<bool>(predicate(x)));
}

template <typename Group, typename T, typename BinaryOperation>
falx::detail::if_group<Group, T> reduce_over_group(Group g, T x, BinaryOperation op) {
  falx::detail::order_sub_group(g);
  if (falx::detail::combined_by_driver<falx::detail::group_result::total, Group, BinaryOperation>(x)) return x;
  if constexpr (falx::detail::is_subset_v<Group>) {
    return falx::detail::subsets::from_last(g, falx::detail::subsets::scan(g, x, op));
  } else if constexpr (falx::detail::is_sub_group_v<Group>) {
    return falx::detail::reduce_lanes(x, op);
  } else {
    return falx::detail::reduce_work_group(x, op);
  }
}

template <typename Group, typename V, typename T, typename BinaryOperation>
falx::detail::if_group<Group, T> reduce_over_group(Group g, V x, T init, BinaryOperation op) {
  return static_cast<T>(op(init, sycl::reduce_over_group(g, static_cast<T>(x), op)));
}

template <typename Group, typename T, typename BinaryOperation>
falx::detail::if_group<Group, T> inclusive_scan_over_group(Group g, T x, BinaryOperation op) {
  falx::detail::order_sub_group(g);
  if (falx::detail::combined_by_driver<falx::detail::group_result::inclusive, Group, BinaryOperation>(x)) return x;
  if constexpr (falx::detail::is_subset_v<Group>) {
    return falx::detail::subsets::scan(g, x, op);
  } else if constexpr (falx::detail::is_sub_group_v<Group>) {
    return falx::detail::scan_lanes(x, op);
  } else {
    return falx::detail::scan_work_group(x, op).inclusive;
  }
}

template <typename Group, typename V, typename T, typename BinaryOperation>
falx::detail::if_group<Group, T> inclusive_scan_over_group(Group g, V x, BinaryOperation op, T init) {
  return static_cast<T>(op(init, sycl::inclusive_scan_over_group(g, static_cast<T>(x), op)));
}

template <typename Group, typename T, typename BinaryOperation>
falx::detail::if_group<Group, T> exclusive_scan_over_group(Group g, T x, BinaryOperation op) {
  const T before = falx::detail::combine_earlier(g, x, op);
  return g.leader() ? falx::detail::required_identity<BinaryOperation, T>() : before;
}

template <typename Group, typename V, typename T, typename BinaryOperation>
falx::detail::if_group<Group, T> exclusive_scan_over_group(Group g, V x, T init, BinaryOperation op) {
  const T before = falx::detail::combine_earlier(g, static_cast<T>(x), op);
  return g.leader() ? init : static_cast<T>(op(init, before));
}

} // namespace sycl

#include <sycl/detail/restore_macros.inc>

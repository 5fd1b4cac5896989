#pragma once

// Algorithms in which the work-items of a group process one range of memory together. Each starts with a barrier,
// because a work-item may read elements that another wrote just before the call.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/checks.hpp>
#include <sycl/detail/monoid.hpp>
#include <sycl/group_algorithms.hpp>

#include <cstddef>
#include <iterator>

namespace falx::detail {

template <typename Pointer> using pointee_t = std::remove_cv_t<typename std::iterator_traits<Pointer>::value_type>;

/// Reduces the whole range, and returns the result in every work-item. It is empty if the range is.
template <typename Group, typename Pointer, typename Monoid>
typename Monoid::partial joint_fold(Group g, Pointer first, Pointer last, const Monoid& combine) {
  using T = typename Monoid::value_type;
  FALX_IF_CHECKED(falx::detail::check_same(g, "first", first);)
  FALX_IF_CHECKED(falx::detail::check_same(g, "last", last);)
  sycl::group_barrier(g);
  const std::ptrdiff_t count = last - first;
  const auto items = static_cast<std::ptrdiff_t>(g.get_local_linear_range());
  const auto item = static_cast<std::ptrdiff_t>(g.get_local_linear_id());
  auto sum = combine.identity;
  if constexpr (commutes_v<typename Monoid::operation_type, T>) {
    for (std::ptrdiff_t i = item; i < count; i += items) sum = combine(sum, static_cast<T>(first[i]));
  } else {
    const std::ptrdiff_t share = (count + items - 1) / items;
    for (std::ptrdiff_t i = item * share; i < count && i < (item + 1) * share; ++i)
      sum = combine(sum, static_cast<T>(first[i]));
  }
  return sycl::reduce_over_group(g, sum, combine);
}

/// Scans a range, starting from `carry`, which an exclusive scan must provide. The output may be the input.
template <bool Inclusive, typename T, typename Group, typename In, typename Out, typename Op>
Out joint_scan(Group g, In first, In last, Out result, maybe<T> carry, const Op& op) {
  FALX_IF_CHECKED(falx::detail::check_same(g, "first", first);)
  FALX_IF_CHECKED(falx::detail::check_same(g, "last", last);)
  FALX_IF_CHECKED(falx::detail::check_same(g, "result", result);)
  FALX_IF_CHECKED(if (carry.present) falx::detail::check_same(g, "init", carry.value);)
  sycl::group_barrier(g);
  const std::ptrdiff_t count = last - first;
  const auto items = static_cast<std::ptrdiff_t>(g.get_local_linear_range());
  for (std::ptrdiff_t start = 0; start < count; start += items) {
    // Work-items past the end of the range come last in the scan, so their values affect no result.
    const std::ptrdiff_t i = start + static_cast<std::ptrdiff_t>(g.get_local_linear_id());
    const auto scanned = detail::scan_group(g, static_cast<T>(first[i < count ? i : start]), op);
    const auto after_carry = [&](const T& x) { return carry.present ? static_cast<T>(op(carry.value, x)) : x; };
    if (i < count)
      result[i] = Inclusive    ? after_carry(scanned.inclusive)
                  : i == start ? carry.value
                               : after_carry(scanned.exclusive);
    if (count - start > items) carry = after_carry(scanned.total);
  }
  sycl::group_barrier(g);
  return result + count;
}

} // namespace falx::detail

namespace sycl {

template <typename Group, typename Ptr, typename Predicate>
falx::detail::if_group<Group, bool> joint_any_of(Group g, Ptr first, Ptr last, Predicate predicate) {
  FALX_IF_CHECKED(falx::detail::check_same(g, "first", first);)
  FALX_IF_CHECKED(falx::detail::check_same(g, "last", last);)
  sycl::group_barrier(g);
  const auto items = static_cast<std::ptrdiff_t>(g.get_local_linear_range());
  bool found = false;
  for (auto i = static_cast<std::ptrdiff_t>(g.get_local_linear_id()); i < last - first && !found; i += items)
    found = static_cast<bool>(predicate(first[i]));
  return sycl::any_of_group(g, found);
}

template <typename Group, typename Ptr, typename Predicate>
falx::detail::if_group<Group, bool> joint_all_of(Group g, Ptr first, Ptr last, Predicate predicate) {
  return !sycl::joint_any_of(g, first, last, [&](auto&& x) { return !predicate(x); });
}

template <typename Group, typename Ptr, typename Predicate>
falx::detail::if_group<Group, bool> joint_none_of(Group g, Ptr first, Ptr last, Predicate predicate) {
  return !sycl::joint_any_of(g, first, last, predicate);
}

/// Without a known identity, the range must not be empty.
template <typename Group, typename Ptr, typename BinaryOperation>
falx::detail::if_group<Group, falx::detail::pointee_t<Ptr>> joint_reduce(Group g, Ptr first, Ptr last,
                                                                         BinaryOperation op) {
  const auto combine = falx::detail::make_monoid<falx::detail::pointee_t<Ptr>>(op);
  return combine.value_of(falx::detail::joint_fold(g, first, last, combine));
}

template <typename Group, typename Ptr, typename T, typename BinaryOperation>
falx::detail::if_group<Group, T> joint_reduce(Group g, Ptr first, Ptr last, T init, BinaryOperation op) {
  FALX_IF_CHECKED(falx::detail::check_same(g, "init", init);)
  const auto combine = falx::detail::make_monoid<T>(op);
  return combine.value_of(combine(init, falx::detail::joint_fold(g, first, last, combine)));
}

template <typename Group, typename InPtr, typename OutPtr, typename T, typename BinaryOperation>
falx::detail::if_group<Group, OutPtr> joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, T init,
                                                           BinaryOperation op) {
  return falx::detail::joint_scan<false, T>(g, first, last, result, init, op);
}

template <typename Group, typename InPtr, typename OutPtr, typename BinaryOperation>
falx::detail::if_group<Group, OutPtr> joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                                                           BinaryOperation op) {
  const auto identity = falx::detail::required_identity<BinaryOperation, falx::detail::pointee_t<OutPtr>>();
  return sycl::joint_exclusive_scan(g, first, last, result, identity, op);
}

template <typename Group, typename InPtr, typename OutPtr, typename T, typename BinaryOperation>
falx::detail::if_group<Group, OutPtr> joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                                                           BinaryOperation op, T init) {
  return falx::detail::joint_scan<true, T>(g, first, last, result, init, op);
}

template <typename Group, typename InPtr, typename OutPtr, typename BinaryOperation>
falx::detail::if_group<Group, OutPtr> joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                                                           BinaryOperation op) {
  return falx::detail::joint_scan<true, falx::detail::pointee_t<OutPtr>>(g, first, last, result, {}, op);
}

} // namespace sycl

#include <sycl/detail/restore_macros.inc>

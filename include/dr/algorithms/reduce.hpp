#pragma once

// Algorithms that reduce a range to one value, which every process receives. Operators must be associative. They need
// not be commutative, because operands keep their order.

#include <sycl/detail/hide_macros.inc>

#include <dr/algorithms/elementwise.hpp>
#include <falx/algorithms/reduce.hpp>

#include <optional>

namespace dr::detail::no_adl {

/// Reads the first element of a piece, using the piece's own device.
template <typename World, typename T, typename Piece> T head_of(const Piece& p) {
  const auto cell = detail::allocate_on<World, T>(p.rank, 1);
  sycl::queue& q = World::queue(p.rank);
  on_device::for_each_index(q, 1, [to = cell.get(), from = p.begin()](std::size_t) {
    ::new (static_cast<void*>(to)) T(static_cast<T>(*from));
  }).wait();
  shared_values<World, T> head(1);
  q.memcpy(head.at(0), cell.get(), sizeof(T)).wait_and_throw();
  return head[0];
}

/// Reduces each piece separately. The operator may have no identity, so each piece starts from its own first element.
/// The first piece starts from `init` instead, if there is one.
template <typename World, typename T, typename Pieces, typename Op>
shared_values<World, T> reduce_pieces(const Pieces& pieces, const std::optional<T>& init, const Op& op) {
  shared_values<World, T> seeds(pieces.size());
  World::guard([&] {
    for (const auto& p : pieces)
      if (World::owns(p.rank)) seeds.set(p.index, p.index == 0 && init ? *init : detail::head_of<World, T>(p));
  });
  return detail::gather_tasks<World, T>(pieces, [&](sycl::queue& q, const auto& p) {
    return on_device::reduce(q, p.begin() + (p.index == 0 && init ? 0 : 1), p.end(), seeds[p.index], op);
  });
}

template <typename T> struct candidate {
  std::size_t position;
  T element;
};

/// Returns the best element, where `prefers(later, earlier)` says whether a later one beats an earlier one. The result
/// is empty for an empty range.
template <typename R, typename Prefers> auto choose(R&& r, Prefers prefers) {
  using T = candidate<rng::range_value_t<R>>;
  const auto candidates =
      views::transform(views::enumerate(r), [](const auto& pair) { return T{pair.first, pair.second}; });
  const auto better = [=](const T& earlier, const T& later) {
    return prefers(later.element, earlier.element) ? later : earlier;
  };
  const plan work(candidates.size(), candidates.begin());
  const auto bests = detail::reduce_pieces<typename decltype(work)::world, T>(work.pieces, {}, better);
  std::optional<T> best;
  for (std::size_t i = 0; i != bests.size(); ++i) best = best ? better(*best, bests[i]) : bests[i];
  return best;
}

template <typename Compare> auto reversed(Compare compare) {
  return [=](const auto& a, const auto& b) { return compare(b, a); };
}

} // namespace dr::detail::no_adl

namespace dr::algorithms {

template <rng::random_access_range R, typename T = rng::range_value_t<R>, typename Op = std::plus<>>
T reduce(R&& r, T init = {}, Op op = {}) {
  const auto all = detail::view_of(r);
  const detail::plan work(all.size(), all.begin());
  const auto parts = detail::reduce_pieces<typename decltype(work)::world, T>(work.pieces, init, op);
  for (std::size_t i = 0; i != parts.size(); ++i) init = i == 0 ? parts[0] : static_cast<T>(op(init, parts[i]));
  return init;
}

template <rng::random_access_range R, typename T, typename Op, typename F>
T transform_reduce(R&& r, T init, Op op, F function) {
  return algorithms::reduce(views::transform(r, function), init, op);
}

template <rng::random_access_range R, typename Predicate> std::size_t count_if(R&& r, Predicate predicate) {
  return algorithms::transform_reduce(r, std::size_t{0}, std::plus<>(),
                                      [=](auto&& element) -> std::size_t { return predicate(element) ? 1 : 0; });
}

template <rng::random_access_range R, typename T> std::size_t count(R&& r, const T& value) {
  return algorithms::count_if(r, [value](const auto& element) { return element == value; });
}

template <rng::random_access_range A, rng::random_access_range B, typename Equal = std::equal_to<>>
bool equal(A&& a, B&& b, Equal same = {}) {
  if (rng::distance(a) != rng::distance(b)) return false;
  return algorithms::count_if(views::zip(a, b), [=](const auto& pair) { return !same(pair.first, pair.second); }) == 0;
}

/// The first of the least elements, or the end of an empty range.
template <rng::random_access_range R, typename Compare = std::less<>> auto min_element(R&& r, Compare compare = {}) {
  const auto best = detail::choose(r, compare);
  return rng::begin(r) + static_cast<std::ptrdiff_t>(best ? best->position : 0);
}
template <rng::random_access_range R, typename Compare = std::less<>> auto max_element(R&& r, Compare compare = {}) {
  return algorithms::min_element(r, detail::reversed(compare));
}

template <rng::random_access_range R, typename Compare = std::less<>> auto min(R&& r, Compare compare = {}) {
  const auto best = detail::choose(r, compare);
  if (!best) detail::refuse("an empty range has no least or greatest element");
  return best->element;
}
template <rng::random_access_range R, typename Compare = std::less<>> auto max(R&& r, Compare compare = {}) {
  return algorithms::min(r, detail::reversed(compare));
}

} // namespace dr::algorithms

#include <sycl/detail/restore_macros.inc>

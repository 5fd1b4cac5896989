#pragma once

// Distributed ranges across MPI processes. Every rank makes the same calls of algorithms, in the same order.

#include <sycl/detail/hide_macros.inc>

#include <dr/algorithms.hpp>
#include <dr/mp/distributed_vector.hpp>
#include <dr/views.hpp>

namespace dr::detail::no_adl {

inline void check_root(std::size_t root) {
  if (root >= mp::nprocs())
    refuse("there is no rank " + std::to_string(root) + " among " + std::to_string(mp::nprocs()));
}

/// Broadcasts the root's value to every rank.
inline std::size_t from_root(std::size_t root, std::size_t value) {
  if (mp::rank() != root) value = 0;
  many_processes::share(&value, sizeof value);
  return value;
}

} // namespace dr::detail::no_adl

namespace dr::mp {

namespace views = dr::views;
using dr::zip_view;
FALX_DR_ALGORITHMS(FALX_DR_USING)

/// Gathers a range into an array on the root. The others' `out` is not used.
template <distributed_range R, std::contiguous_iterator Out> void copy(std::size_t root, R&& r, Out out) {
  detail::check_root(root);
  using T = std::iter_value_t<Out>;
  const auto in = detail::view_of(r);
  if constexpr (detail::copies_as_bytes<decltype(in.begin()), T*>) {
    T* const target = rank() == root ? std::to_address(out) : nullptr;
    detail::copy_elements(in.begin(), in.size(), target, root);
  } else {
    distributed_vector<T> values(in.size());
    algorithms::copy(in, values.begin());
    mp::copy(root, values, out);
  }
}

/// Scatters an array on the root. The others' `r` is not used, and may be empty.
template <rng::contiguous_range R, distributed_iterator Out> void copy(std::size_t root, R&& r, Out out) {
  detail::check_root(root);
  using T = rng::range_value_t<R>;
  const std::size_t count = detail::from_root(root, rng::size(r));
  if constexpr (detail::copies_as_bytes<const T*, Out>) {
    detail::copy_elements(rng::data(r), count, out, root);
  } else {
    distributed_vector<T> values(count);
    mp::copy(root, r, values.begin());
    algorithms::copy(values, out);
  }
}

/// The result is promised only on the root.
template <typename... Rest> auto reduce(std::integral auto root, Rest&&... rest) {
  detail::check_root(root);
  return algorithms::reduce(std::forward<Rest>(rest)...);
}

/// This rank's segments, as kernels see them.
template <distributed_range R> auto local_segments(R&& r) {
  std::vector<decltype(ranges::local(ranges::segments(r)[0]))> own;
  for (auto&& segment : ranges::segments(r))
    if (ranges::rank(segment) == rank()) own.push_back(ranges::local(segment));
  return own;
}

/// Returns this rank's first segment, or an empty range if it has none.
template <distributed_range R> auto local_segment(R&& r) {
  const auto own = mp::local_segments(r);
  return own.empty() ? typename decltype(own)::value_type{} : own.front();
}

} // namespace dr::mp

#include <sycl/detail/restore_macros.inc>

#pragma once

// The concepts and customisation points. A distributed range is a sequence of segments, and each segment lives on the
// device that its rank names.

#include <sycl/detail/hide_macros.inc>

#include <range/v3/all.hpp>

#include <cstddef>
#include <memory>

namespace rng = ::ranges;
#define DR_RANGES_NAMESPACE ranges

namespace dr::detail {

template <typename X>
concept has_rank = requires(X& x) { x.rank(); } || requires(X& x) { rank_(x); };
template <typename X>
concept has_segments = requires(X& x) { x.segments(); } || requires(X& x) { segments_(x); };
template <typename X>
concept has_local = requires(X& x) { x.local(); } || requires(X& x) { local_(x); };

// Each customisation point tries a member function, then a free function whose name ends in an underscore, and then the
// range's iterator.

struct rank_function {
  template <typename X>
    requires has_rank<X> || has_rank<rng::iterator_t<X>>
  std::size_t operator()(X&& x) const {
    if constexpr (requires { x.rank(); })
      return x.rank();
    else if constexpr (has_rank<X>)
      return rank_(x);
    else
      return (*this)(rng::begin(x));
  }
};

struct local_function {
  template <typename X>
    requires has_local<X> || std::contiguous_iterator<std::remove_cvref_t<X>> || has_local<rng::iterator_t<X>> ||
             std::contiguous_iterator<rng::iterator_t<X>>
  auto operator()(X&& x) const {
    if constexpr (requires { x.local(); }) {
      return x.local();
    } else if constexpr (has_local<X>) {
      return local_(x);
    } else if constexpr (rng::range<X>) {
      const auto first = (*this)(rng::begin(x));
      return rng::subrange(first, first + rng::distance(x));
    } else {
      return std::to_address(x);
    }
  }
};

struct segments_function {
  template <typename X>
    requires has_segments<X> || requires(X& x) { rng::begin(x).segments(rng::distance(x)); }
  decltype(auto) operator()(X&& x) const {
    if constexpr (requires { x.segments(); })
      return x.segments();
    else if constexpr (has_segments<X>)
      return segments_(x);
    else
      return rng::begin(x).segments(rng::distance(x));
  }
};

} // namespace dr::detail

namespace dr {

namespace ranges {
inline constexpr detail::rank_function rank;
inline constexpr detail::local_function local;
inline constexpr detail::segments_function segments;
} // namespace ranges

template <typename I>
concept remote_iterator = std::forward_iterator<I> && requires(I& i) { ranges::rank(i); };
template <typename R>
concept remote_range = rng::forward_range<R> && requires(R& r) { ranges::rank(r); };
template <typename I>
concept distributed_iterator = std::forward_iterator<I> && requires(I& i) { ranges::segments(i); };
template <typename R>
concept distributed_range = rng::forward_range<R> && requires(R& r) { ranges::segments(r); };

template <typename I>
concept remote_contiguous_iterator = remote_iterator<I> && std::random_access_iterator<I> && requires(I& i) {
  { ranges::local(i) } -> std::contiguous_iterator;
};
template <typename R>
concept remote_contiguous_range = remote_range<R> && rng::random_access_range<R> && requires(R& r) {
  { ranges::local(r) } -> rng::contiguous_range;
};
template <typename X> using segment_t = rng::range_reference_t<decltype(ranges::segments(std::declval<X&>()))>;

template <typename I>
concept distributed_contiguous_iterator =
    distributed_iterator<I> && std::random_access_iterator<I> && remote_contiguous_range<segment_t<I>>;
template <typename R>
concept distributed_contiguous_range =
    distributed_range<R> && rng::random_access_range<R> && remote_contiguous_range<segment_t<R>>;

} // namespace dr

#include <sycl/detail/restore_macros.inc>

#pragma once

// Views that stay distributed. Each holds iterators only, so it must not outlive the containers that it shows.

#include <sycl/detail/hide_macros.inc>

#include <dr/detail/derived_iterator.hpp>

namespace dr::detail {

template <typename R>
concept viewable = rng::viewable_range<R> && rng::random_access_range<R> &&
                   (distributed_range<R> || remote_range<R> || rng::borrowed_range<R>);

template <typename R> using begin_t = decltype(detail::view_of(std::declval<R>()).begin());

struct bounds {
  template <std::integral A, std::integral B> bounds(A from, B to) : first(from), last(to) {}
  std::size_t first, last;
};

} // namespace dr::detail

namespace dr {

/// A zip view is as long as its shortest range, and has a segment boundary wherever any of its ranges has one.
template <typename... It> class zip_view : public detail::view<detail::derived_iterator<detail::zip_rule, It...>> {
  using iterator = detail::derived_iterator<detail::zip_rule, It...>;

public:
  zip_view() = default;
  template <detail::viewable... R>
    requires std::constructible_from<iterator, detail::zip_rule, detail::begin_t<R>...>
  explicit zip_view(R&&... r)
      : detail::view<iterator>(iterator({}, detail::view_of(r).begin()...), std::min({detail::view_of(r).size()...})) {}

  auto segments() const
    requires detail::placed_iterator<iterator>
  {
    return this->begin().segments(this->size());
  }
};
template <typename... R> zip_view(R&&...) -> zip_view<detail::begin_t<R>...>;

} // namespace dr

template <typename... It> inline constexpr bool rng::enable_borrowed_range<dr::zip_view<It...>> = true;

namespace dr::views {

using rng::views::all;

inline constexpr struct {
  template <std::integral T> auto operator()(T first) const {
    return detail::view(falx::algorithms::counting_iterator<T>(first), detail::endless);
  }
  template <std::integral T, std::integral U> auto operator()(T first, U last) const {
    using common = std::common_type_t<T, U>;
    return detail::view(falx::algorithms::counting_iterator<common>(first),
                        std::cmp_less(first, last) ? std::size_t(last) - std::size_t(first) : 0);
  }
} iota;

template <std::random_access_iterator It> auto counted(It first, std::size_t count) {
  return detail::view(first, count);
}

template <detail::viewable R> auto slice(R&& r, detail::bounds part) {
  const auto whole = detail::view_of(r);
  const std::size_t last = std::min(part.last, whole.size());
  const std::size_t first = std::min(part.first, last);
  return detail::view(whole.begin() + static_cast<std::ptrdiff_t>(first),
                      last == detail::endless ? last : last - first);
}
template <detail::viewable R> auto take(R&& r, std::size_t count) { return views::slice(r, {0, count}); }
template <detail::viewable R> auto drop(R&& r, std::size_t count) { return views::slice(r, {count, detail::endless}); }

template <detail::viewable R, typename F> auto transform(R&& r, F function) {
  const auto whole = detail::view_of(r);
  const detail::transform_rule<F> rule{detail::function_box(function)};
  return detail::view(detail::derived_iterator(rule, whole.begin()), whole.size());
}

template <detail::viewable... R> auto zip(R&&... r) { return zip_view<detail::begin_t<R>...>(r...); }

/// A view of every window of `width` consecutive elements. In a kernel, a window may extend past its segment by as much
/// as the vector's halo.
template <detail::viewable R> auto sliding(R&& r, std::size_t width) {
  if (width == 0) detail::refuse("a sliding window needs at least one element");
  const auto whole = detail::view_of(r);
  const std::size_t before = std::min(detail::halo_of(whole.begin()).before, width - 1);
  const detail::window_rule rule{{before, width - 1 - before}};
  return detail::view(detail::derived_iterator(rule, whole.begin() + static_cast<std::ptrdiff_t>(before)),
                      whole.size() < width ? 0 : whole.size() - width + 1);
}

// These overloads use range-v3's views for temporary views of host data, whose iterators would dangle. Such data has no
// segments to preserve.
template <typename R>
  requires(!detail::viewable<R>)
auto take(R&& r, std::size_t count) {
  return rng::views::take(std::forward<R>(r), count);
}
template <typename R>
  requires(!detail::viewable<R>)
auto drop(R&& r, std::size_t count) {
  return rng::views::drop(std::forward<R>(r), count);
}
template <typename... R>
  requires(!(detail::viewable<R> && ...) && !(distributed_range<R> || ...))
auto zip(R&&... r) {
  return rng::views::zip(std::forward<R>(r)...);
}

// The forms for `range | view(...)`.
#define FALX_PIPED(name, parameter)                                                                                    \
  inline auto name(parameter argument) {                                                                               \
    return rng::make_view_closure([=]<typename R>(R&& r) { return views::name(std::forward<R>(r), argument); });       \
  }
FALX_PIPED(slice, detail::bounds)
FALX_PIPED(take, std::size_t)
FALX_PIPED(drop, std::size_t)
FALX_PIPED(sliding, std::size_t)
FALX_PIPED(transform, auto)
#undef FALX_PIPED

inline constexpr auto enumerate =
    rng::make_view_closure([]<detail::viewable R>(R&& r) { return views::zip(iota(std::size_t{0}), r); });

} // namespace dr::views

#include <sycl/detail/restore_macros.inc>

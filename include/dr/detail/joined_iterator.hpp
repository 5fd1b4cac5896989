#pragma once

// The iterator that walks a list of segments as one range.

#include <dr/detail/segments.hpp>
#include <falx/algorithms/iterators.hpp>

namespace dr::detail {

struct single_process;

/// The world of the first iterator that names one, or else dr::sp's.
template <typename... It> struct world_of : std::type_identity<single_process> {};
template <typename It, typename... Rest> struct world_of<It, Rest...> : world_of<Rest...> {};
template <typename It, typename... Rest>
  requires requires { typename It::world; }
struct world_of<It, Rest...> : std::type_identity<typename It::world> {};
template <typename... It> using world_t = typename world_of<It...>::type;

template <typename It> struct layout {
  std::vector<segment<It>> segments;
  std::vector<std::size_t> starts = {0}; ///< The start of each segment, followed by the total size.
  margins halo;                          ///< How many neighbours are mirrored on each side of a segment.
  std::size_t epoch = world_t<It>::epoch();

  void append(const segment<It>& next) {
    segments.push_back(next);
    starts.push_back(starts.back() + next.size());
  }
};

/// Segments are stored with iterators of type `Stored`, and seen through `It`, which may add const.
template <typename It, typename Stored = It>
class joined_iterator : public falx::detail::iterator_facade<joined_iterator<It, Stored>, std::iter_value_t<It>,
                                                             std::iter_reference_t<It>> {
public:
  using world = world_t<It>;

  joined_iterator() = default;
  joined_iterator(std::shared_ptr<const layout<Stored>> whole, std::size_t position)
      : layout_(std::move(whole)), position_(position) {}
  template <std::same_as<Stored> Other>
    requires(!std::same_as<Other, It>)
  joined_iterator(const joined_iterator<Other, Stored>& other) : layout_(other.layout_), position_(other.position_) {}

  std::iter_reference_t<It> operator[](std::ptrdiff_t n) const { return *inner(position_ + n); }
  void advance(std::ptrdiff_t n) { position_ += n; }
  std::ptrdiff_t distance_from(const joined_iterator& other) const { return position_ - other.position_; }

  auto segments(std::size_t count = endless) const { return detail::cut_segments(*this, count); }
  const layout<Stored>& whole() const { return *layout_; }
  margins halo() const { return layout_->halo; }

  place where() const {
    if (!layout_ || position_ >= layout_->starts.back()) return {no_rank, 0};
    const std::size_t i = index_of(position_);
    return {layout_->segments[i].rank(), layout_->starts[i + 1] - position_};
  }

  /// Returns the element's address for kernels. If the element is in this process's halo, that is the address of the
  /// local copy.
  auto local() const {
    for (std::size_t i = 0; i != layout_->segments.size(); ++i)
      if (world::owns(layout_->segments[i].rank()) && position_ + halo().before >= layout_->starts[i] &&
          position_ < layout_->starts[i + 1] + halo().after)
        return local_in(i);
    return local_in(position_ == layout_->starts.back() ? layout_->segments.size() - 1 : index_of(position_));
  }

  template <typename Stage> auto localise(Stage& stage, std::size_t count, margins around) const {
    const std::size_t i = index_of(position_);
    if (position_ + halo().before < layout_->starts[i] + around.before ||
        position_ + count + around.after > layout_->starts[i + 1] + halo().after)
      refuse("a window of " + std::to_string(around.before + around.after + 1) +
             " elements crosses the end of a segment; give the vector a wider distribution().halo()");
    const std::size_t rank = layout_->segments[i].rank();
    if constexpr (requires { inner(position_).bases(); }) {
      return inner(position_).localise(stage, count, around);
    } else if constexpr (std::contiguous_iterator<decltype(local_in(i))>) {
      return stage.reach(location{rank}, std::to_address(local_in(i)), count, around);
    } else {
      if (!stage.reaches(location{rank})) refuse("a segment that is not contiguous cannot be copied to another rank");
      return local_in(i);
    }
  }

private:
  template <typename, typename> friend class joined_iterator;

  std::size_t index_of(std::size_t position) const {
    if (!layout_ || position >= layout_->starts.back())
      detail::refuse("element " + std::to_string(position) + " is past the end of a range of " +
                     std::to_string(layout_ ? layout_->starts.back() : 0));
    if (layout_->epoch != world::epoch())
      refuse("this range was made before the last init() or finalize(); make it again");
    return std::upper_bound(layout_->starts.begin(), layout_->starts.end(), position) - layout_->starts.begin() - 1;
  }

  It inner_in(std::size_t i, std::size_t position) const {
    return It(layout_->segments[i].begin()) + static_cast<std::ptrdiff_t>(position - layout_->starts[i]);
  }
  It inner(std::size_t position) const { return inner_in(index_of(position), position); }
  auto local_in(std::size_t i) const { return ranges::local(inner_in(i, position_)); }

  std::shared_ptr<const layout<Stored>> layout_;
  std::size_t position_ = 0;
};

} // namespace dr::detail

namespace dr::detail::no_adl {

/// Concatenates ranges that have ranks into one distributed range.
template <typename Segments> auto join(Segments&& segments) {
  using It = rng::iterator_t<rng::range_reference_t<Segments>>;
  auto whole = std::make_shared<layout<It>>();
  for (auto&& each : segments) whole->append({rng::begin(each), std::size_t(rng::distance(each)), ranges::rank(each)});
  return view(joined_iterator<It>(whole, 0), whole->starts.back());
}

/// Converts any range to a `view`. If the range has ranks, the view's iterator can report them. This is how algorithms
/// accept users' own distributed and remote ranges.
template <typename R> auto view_of(R&& r) {
  if constexpr (!placed_iterator<rng::iterator_t<R>> && distributed_range<R>)
    return detail::join(ranges::segments(r));
  else if constexpr (!placed_iterator<rng::iterator_t<R>> && remote_range<R>)
    return detail::join(std::span(std::addressof(r), 1));
  else if constexpr (rng::is_infinite<R>::value || std::same_as<rng::sentinel_t<R>, std::unreachable_sentinel_t>)
    return view(rng::begin(r), endless);
  else
    return view(rng::begin(r), rng::distance(r));
}

/// Returns the start of an algorithm's output, which may be given as a range or as an iterator.
template <typename Out> auto start_of(Out&& out) {
  if constexpr (rng::range<Out>)
    return detail::view_of(out).begin();
  else
    return out;
}

} // namespace dr::detail::no_adl

#pragma once

// Finds the ranks that hold an iterator's elements, and splits a range into segments accordingly.

#include <dr/concepts.hpp>
#include <dr/detail/world.hpp>

#include <iterator>

namespace dr::detail {

/// The rank that holds an iterator's element, and the number of elements from there to the end of the segment. The
/// length is 0 at the end of the range.
struct place {
  std::size_t rank = no_rank;
  std::size_t length = endless;
};

template <typename It>
concept placed_iterator = requires(const It& it) { it.where(); };

} // namespace dr::detail

namespace dr::detail::no_adl {

template <typename It> place place_of(const It& it) {
  if constexpr (placed_iterator<It>)
    return it.where();
  else
    return {};
}

/// Returns the place for elements that are used together: the first iterator's rank, up to the nearest segment boundary
/// of any of them.
template <typename... It> place joint_place(const It&... it) {
  place joint;
  for (const place each : {detail::place_of(it)...})
    joint = {joint.rank == no_rank ? each.rank : joint.rank, std::min(joint.length, each.length)};
  return joint;
}

} // namespace dr::detail::no_adl

namespace dr::detail {

/// A non-owning view of `count` elements, starting at an iterator.
template <typename It> class view : public rng::view_interface<view<It>> {
public:
  using value_type = std::iter_value_t<It>;

  view() = default;
  view(It first, std::size_t count) : first_(first), count_(count) {}

  It begin() const { return first_; }
  It end() const { return first_ + static_cast<std::ptrdiff_t>(count_); }
  std::size_t size() const { return count_; }

private:
  It first_{};
  std::size_t count_ = 0;
};

template <typename It> class segment : public view<It> {
public:
  segment() = default;
  segment(It first, std::size_t count, std::size_t rank) : view<It>(first, count), rank_(rank) {}

  std::size_t rank() const { return rank_; }

  segment subspan(std::size_t offset, std::size_t count) const { return {this->begin() + offset, count, rank_}; }
  segment first(std::size_t count) const { return subspan(0, count); }
  segment last(std::size_t count) const { return subspan(this->size() - count, count); }

private:
  std::size_t rank_ = 0;
};

/// A view that keeps its segments alive.
template <typename It> class segment_list : public rng::view_interface<segment_list<It>> {
  using list = std::vector<segment<It>>;

public:
  segment_list() : segment_list(list{}) {}
  explicit segment_list(list segments) : list_(std::make_shared<const list>(std::move(segments))) {}
  explicit segment_list(std::shared_ptr<const list> segments) : list_(std::move(segments)) {}

  const segment<It>* begin() const { return list_->data(); }
  const segment<It>* end() const { return begin() + list_->size(); }
  /// Returns a copy, because the list is usually a temporary.
  segment<It> operator[](std::size_t i) const { return begin()[i]; }

private:
  std::shared_ptr<const list> list_;
};

} // namespace dr::detail

namespace dr::detail::no_adl {

/// Splits up to `count` elements into segments, none of which is empty.
template <typename It> segment_list<It> cut_segments(It first, std::size_t count) {
  std::vector<segment<It>> segments;
  while (count != 0) {
    const place here = first.where();
    const std::size_t length = std::min(here.length, count);
    if (length == 0) break;
    segments.emplace_back(first, length, here.rank);
    first += length;
    count -= length;
  }
  return segment_list<It>(std::move(segments));
}

} // namespace dr::detail::no_adl

template <typename It> inline constexpr bool rng::enable_borrowed_range<dr::detail::view<It>> = true;
template <typename It> inline constexpr bool rng::enable_borrowed_range<dr::detail::segment<It>> = true;

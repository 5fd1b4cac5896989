#pragma once

// Splits the ranges of one algorithm call into pieces, and makes each piece's elements accessible to one device.

#include <dr/detail/joined_iterator.hpp>

#include <tuple>

namespace dr::detail::no_adl {

template <typename It, typename V = std::iter_value_t<It>>
concept counts = std::integral<V> && (std::same_as<It, falx::algorithms::counting_iterator<V>> ||
                                      std::same_as<It, rng::iterator_t<rng::iota_view<V>>> ||
                                      std::same_as<It, rng::iterator_t<rng::iota_view<V, V>>>);

/// Returns an iterator that the stage's device can use for `count` elements and their neighbours.
template <typename It, typename Stage> auto localise(const It& it, Stage& stage, std::size_t count, margins around) {
  if constexpr (requires { it.localise(stage, count, around); })
    return it.localise(stage, count, around);
  else if constexpr (std::contiguous_iterator<It>)
    return stage.reach(location{no_rank, true}, std::to_address(it), count, around);
  else if constexpr (counts<It>)
    return falx::algorithms::counting_iterator<std::iter_value_t<It>>(*it);
  else
    return it;
}

/// Makes temporary copies, on a piece's device, of the memory that this device cannot access.
template <typename World> class staging {
public:
  void serve(std::size_t rank) { rank_ = rank; }
  bool reaches(location from) const { return World::reaches(rank_, from); }

  template <typename T> T* reach(location from, T* first, std::size_t count, margins around) {
    if (reaches(from)) return first;
    const std::size_t wide = around.before + count + around.after;
    const T* const source = detail::displaced(first, -around.before);
    // An output that is also an input must use one copy. Otherwise, writing the input back would overwrite the output.
    auto copy = std::find_if(inward_.begin(), inward_.end(), [&](const move& m) {
      return m.source == source && m.from.rank == from.rank && m.to.rank == rank_ && m.bytes == wide * sizeof(T);
    });
    if (copy == inward_.end()) {
      buffers_.push_back(detail::allocate_on<World, std::remove_const_t<T>>(rank_, wide));
      copy = inward_.insert(copy, {from, source, {rank_}, buffers_.back().get(), wide * sizeof(T)});
    }
    T* const staged = detail::displaced(static_cast<T*>(copy->target), around.before);
    if constexpr (!std::is_const_v<T>) {
      const auto repeats = [&](const move& m) { return m.target == first && m.to.rank == from.rank; };
      if (std::none_of(outward_.begin(), outward_.end(), repeats))
        outward_.push_back({{rank_}, staged, from, first, count * sizeof(T)});
    }
    return staged;
  }

  void copy_in() const { World::transfer(inward_); }
  void copy_back() const { World::transfer(outward_); }

private:
  std::size_t rank_ = 0;
  std::vector<move> inward_;
  std::vector<move> outward_;
  std::vector<std::shared_ptr<void>> buffers_;
};

/// Calls `visit(offset, rank, length)` for each maximal subrange in which no iterator crosses a segment boundary.
template <typename Visit, typename... It> void for_each_stretch(std::size_t count, Visit visit, const It&... it) {
  if (count >= endless) refuse("an algorithm cannot take a range that has no end");
  for (std::size_t offset = 0; offset != count;) {
    const place here = detail::joint_place(it + static_cast<std::ptrdiff_t>(offset)...);
    if (here.length == 0)
      refuse("a range ends after " + std::to_string(offset) + " of the " + std::to_string(count) + " elements needed");
    const std::size_t length = std::min(here.length, count - offset);
    visit(offset, here.rank == no_rank ? 0 : here.rank, length);
    offset += length;
  }
}

/// The pieces of one algorithm call. Constructing a plan is collective. Each piece runs on the rank that holds the
/// elements of the first iterator that has a rank.
template <typename... It> class plan {
public:
  using world = world_t<It...>;

  struct piece {
    std::size_t index, rank, offset, size;
    std::tuple<decltype(detail::localise(std::declval<It>(), std::declval<staging<world>&>(), 0, {}))...> locals;

    auto begin() const { return std::get<0>(locals); }
    auto end() const { return begin() + static_cast<std::ptrdiff_t>(size); }
    auto out() const { return std::get<sizeof...(It) - 1>(locals); }
  };

  explicit plan(std::size_t count, const It&... it) {
    world::barrier();
    const auto add = [&](std::size_t offset, std::size_t rank, std::size_t length) {
      staging_.serve(rank);
      pieces.push_back({pieces.size(),
                        rank,
                        offset,
                        length,
                        {detail::localise(it + static_cast<std::ptrdiff_t>(offset), staging_, length, {})...}});
    };
    detail::for_each_stretch(count, add, it...);
    staging_.copy_in();
  }

  /// Runs work that may write, and returns once the results are in place on every rank.
  template <typename Start> void run(Start start) const {
    detail::run_tasks<world>(pieces, start);
    staging_.copy_back();
    world::barrier();
  }

  /// Runs work that only reads, and returns each piece's result.
  template <typename T, typename Start> auto gather(Start start) const {
    return detail::gather_tasks<world, T>(pieces, start);
  }

  std::vector<piece> pieces; ///< The pieces are in order, and none is empty.

private:
  staging<world> staging_;
};

} // namespace dr::detail::no_adl

#pragma once

// Copies of neighbouring elements beside each rank's block, and their exchange.

#include <sycl/detail/hide_macros.inc>

#include <dr/detail/joined_iterator.hpp>
#include <dr/mp/init.hpp>

namespace dr::mp {

class distribution {
public:
  distribution& halo(std::size_t radius) { return halo(radius, radius); }
  distribution& halo(std::size_t before, std::size_t after) { return halo_ = {before, after}, *this; }
  /// If this is set, the halo at each end of the vector mirrors the elements at the other end.
  distribution& periodic(bool wraps) { return periodic_ = wraps, *this; }
  /// Makes the size of each block a multiple of this, such as the length of a matrix row.
  distribution& granularity(std::size_t elements) {
    if (elements == 0) detail::refuse("a granularity must be at least 1");
    return granularity_ = elements, *this;
  }

  detail::margins halo() const { return halo_; }
  bool periodic() const { return periodic_; }
  std::size_t granularity() const { return granularity_; }

private:
  detail::margins halo_;
  bool periodic_ = false;
  std::size_t granularity_ = 1;
};

/// Every call is collective. A halo may be wider than the blocks that it mirrors.
class halo_exchange {
  using world = detail::many_processes;

public:
  halo_exchange() = default;
  template <typename Pointer> halo_exchange(const detail::layout<Pointer>& whole, bool periodic) : epoch_(whole.epoch) {
    for (std::size_t i = 0; i != whole.segments.size(); ++i) {
      const auto first = static_cast<std::ptrdiff_t>(whole.starts[i]);
      const auto last = static_cast<std::ptrdiff_t>(whole.starts[i + 1]);
      mirror(whole, i, first - static_cast<std::ptrdiff_t>(whole.halo.before), first, periodic);
      mirror(whole, i, last, last + static_cast<std::ptrdiff_t>(whole.halo.after), periodic);
    }
  }

  void exchange() {
    exchange_begin();
    exchange_finalize();
  }

  /// Until `exchange_finalize`, read no halo and write no element that a halo mirrors.
  void exchange_begin() {
    if (epoch_ != world::epoch())
      detail::refuse("this vector was made before the last init() or finalize(); make it again");
    if (running_) detail::refuse("exchange_begin() was called twice; call exchange_finalize() between");
    world::guard([&] {
      world::session().queue.wait_and_throw();
      running_ = std::make_unique<detail::mpi_exchange>(world::session(), moves_);
    });
  }

  void exchange_finalize() {
    if (!running_) detail::refuse("exchange_finalize() needs an exchange_begin() before it");
    world::guard([&] { std::exchange(running_, nullptr)->finish(); });
  }

  bool is_running() const { return running_ != nullptr; }

private:
  /// Adds the copies that fill the positions from `first` to `last`, which lie beside the block `i`.
  template <typename Pointer>
  void mirror(const detail::layout<Pointer>& whole, std::size_t i, std::ptrdiff_t first, std::ptrdiff_t last,
              bool periodic) {
    const auto size = static_cast<std::ptrdiff_t>(whole.starts.back());
    if (!periodic) {
      first = std::max<std::ptrdiff_t>(first, 0);
      last = std::min(last, size);
    }
    const auto& block = whole.segments[i];
    while (first < last) {
      const std::size_t position = (first % size + size) % size;
      const std::size_t j = rng::upper_bound(whole.starts, position) - whole.starts.begin() - 1;
      const std::size_t count = std::min<std::size_t>(last - first, whole.starts[j + 1] - position);
      const auto& source = whole.segments[j];
      moves_.push_back({{source.rank()},
                        detail::displaced(source.begin().local(), position - whole.starts[j]),
                        {block.rank()},
                        detail::displaced(block.begin().local(), first - whole.starts[i]),
                        count * sizeof(std::iter_value_t<Pointer>)});
      first += count;
    }
  }

  std::size_t epoch_ = world::epoch();
  std::vector<detail::move> moves_;
  std::unique_ptr<detail::mpi_exchange> running_;
};

/// The halo of the vector that a range is all or part of.
template <rng::random_access_range R> halo_exchange& halo(R&& r) {
  return *rng::begin(r).whole().segments.front().begin().home().memory->halo;
}

} // namespace dr::mp

#include <sycl/detail/restore_macros.inc>

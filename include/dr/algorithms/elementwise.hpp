#pragma once

// Algorithms that process each element independently.

#include <sycl/detail/hide_macros.inc>

#include <dr/views.hpp>
#include <falx/algorithms/elementwise.hpp>

namespace dr::detail::no_adl {

namespace on_device = falx::algorithms;

/// A stand-in for `staging` that copies nothing. It only records the location of an iterator's memory.
struct locator {
  location found;
  bool reaches(location) const { return true; }
  template <typename T> T* reach(location from, T* first, std::size_t, margins) { return found = from, first; }
};
template <typename It>
using address_t = decltype(detail::localise(std::declval<It>(), std::declval<locator&>(), 0, {}));

template <typename In, typename Out>
concept copies_as_bytes = std::is_pointer_v<address_t<In>> && std::is_pointer_v<address_t<Out>> &&
                          std::same_as<std::iter_value_t<In>, std::iter_value_t<Out>>;

/// Lists the byte copies that copy `count` elements. Host memory is in the process `root`, or in every process if
/// `root` is `no_rank`.
template <typename In, typename Out> std::vector<move> moves_for(In in, std::size_t count, Out out, std::size_t root) {
  std::vector<move> moves;
  const auto add = [&](std::size_t offset, std::size_t, std::size_t length) {
    locator from, to;
    const void* source = detail::localise(in + static_cast<std::ptrdiff_t>(offset), from, length, {});
    void* target = detail::localise(out + static_cast<std::ptrdiff_t>(offset), to, length, {});
    for (location* end : {&from.found, &to.found})
      if (end->on_host) end->rank = root;
    moves.push_back({from.found, source, to.found, target, length * sizeof(std::iter_value_t<In>)});
  };
  detail::for_each_stretch(count, add, in, out);
  return moves;
}

/// Whether an algorithm can split this iterator's range into pieces and make them available on a device.
template <typename It>
concept movable_to_device = placed_iterator<It> || std::contiguous_iterator<It> || counts<It>;

template <typename In, typename Out> void copy_elements(In in, std::size_t count, Out out, std::size_t root = no_rank) {
  using world = world_t<In, Out>;
  if constexpr (copies_as_bytes<In, Out>) {
    world::barrier();
    world::transfer(detail::moves_for(in, count, out, root));
    world::barrier();
  } else {
    plan(count, in, out).run([](sycl::queue& q, const auto& p) {
      return on_device::copy(q, p.begin(), p.end(), p.out());
    });
  }
}

} // namespace dr::detail::no_adl

namespace dr::algorithms {

template <rng::random_access_range R, typename F> void for_each(R&& r, F function) {
  const auto all = detail::view_of(r);
  detail::plan(all.size(), all.begin()).run([&](sycl::queue& q, const auto& p) {
    return detail::on_device::for_each(q, p.begin(), p.end(), function);
  });
}

template <std::random_access_iterator It, typename F> It for_each_n(It first, std::size_t count, F function) {
  algorithms::for_each(views::counted(first, count), function);
  return first + static_cast<std::ptrdiff_t>(count);
}

template <rng::random_access_range R, typename Out, typename F> auto transform(R&& r, Out&& out, F function) {
  const auto in = detail::view_of(r);
  const auto start = detail::start_of(out);
  detail::plan(in.size(), in.begin(), start).run([&](sycl::queue& q, const auto& p) {
    return detail::on_device::transform(q, p.begin(), p.end(), p.out(), function);
  });
  const auto count = static_cast<std::ptrdiff_t>(in.size());
  return rng::unary_transform_result<rng::iterator_t<R>, decltype(start + count)>{rng::begin(r) + count, start + count};
}

template <rng::random_access_range R> auto fill(R&& r, const rng::range_value_t<R>& value) {
  const auto all = detail::view_of(r);
  detail::plan(all.size(), all.begin()).run([&](sycl::queue& q, const auto& p) {
    return detail::on_device::fill(q, p.begin(), p.end(), value);
  });
  return rng::begin(r) + static_cast<std::ptrdiff_t>(all.size());
}

/// Counts in the element type, so an int can be the first value of a range of 64-bit numbers.
template <rng::random_access_range R> void iota(R&& r, const rng::range_value_t<R>& start) {
  using T = rng::range_value_t<R>;
  const auto all = detail::view_of(r);
  detail::plan(all.size(), all.begin()).run([&](sycl::queue& q, const auto& p) {
    return detail::on_device::for_each_index(q, p.size, [first = p.begin(), offset = p.offset, start](std::size_t i) {
      first[i] = static_cast<T>(start + static_cast<T>(offset + i));
    });
  });
}

/// Either side may be on the host, in any container. The two must not overlap.
template <rng::input_range R, typename Out> auto copy(R&& r, Out&& out) {
  using T = rng::range_value_t<R>;
  auto start = detail::start_of(out);
  if constexpr (!distributed_range<R> && !remote_range<R> && !detail::movable_to_device<rng::iterator_t<R>>) {
    const auto values = rng::to<std::vector<T>>(r);
    return algorithms::copy(std::span(values), start);
  } else if constexpr (!detail::movable_to_device<decltype(start)>) {
    std::vector<T> values(rng::distance(r));
    algorithms::copy(r, values.data());
    return std::copy(values.begin(), values.end(), start);
  } else {
    const auto in = detail::view_of(r);
    detail::copy_elements(in.begin(), in.size(), start);
    return start + static_cast<std::ptrdiff_t>(in.size());
  }
}

} // namespace dr::algorithms

#include <sycl/detail/restore_macros.inc>

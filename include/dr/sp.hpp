#pragma once

// Distributed ranges in one process: containers, views and algorithms that use many devices at once.

#include <sycl/detail/hide_macros.inc>

#include <dr/algorithms.hpp>
#include <dr/sp/distributed_vector.hpp>
#include <dr/views.hpp>

#include <iostream>

namespace dr::sp {

namespace views = dr::views;
using dr::zip_view;
using dr::views::enumerate;
FALX_DR_ALGORITHMS(FALX_DR_USING)

/// Every algorithm accepts this policy and ignores it: it runs on the devices that hold its data.
class device_policy : public detail::policy {
public:
  constexpr device_policy() = default;
  device_policy(const sycl::device& device) : devices_{device} {}
  device_policy(const sycl::queue& q) : devices_{q.get_device()} {}
  template <rng::range R> device_policy(R&& devices) : devices_(rng::begin(devices), rng::end(devices)) {}

  std::span<const sycl::device> get_devices() const {
    if (devices_.empty()) return devices();
    return devices_;
  }

private:
  std::vector<sycl::device> devices_;
};

inline constinit const device_policy par_unseq;

/// Starts a copy between vectors, spans or host arrays of one type. Wait for it before using either side.
template <rng::random_access_range R, typename Out> sycl::event copy_async(R&& r, Out&& out) {
  const auto in = detail::view_of(r);
  const auto start = detail::start_of(out);
  if constexpr (detail::copies_as_bytes<decltype(in.begin()), decltype(detail::start_of(out))>) {
    using world = detail::single_process;
    return world::join(world::start(detail::moves_for(in.begin(), in.size(), start, detail::no_rank)));
  } else {
    algorithms::copy(r, start);
    return {};
  }
}
template <std::random_access_iterator It, typename Out> sycl::event copy_async(It first, It last, Out out) {
  return sp::copy_async(rng::subrange(first, last), out);
}

template <rng::random_access_range R> sycl::event fill_async(R&& r, const rng::range_value_t<R>& value) {
  using world = detail::single_process;
  const auto all = detail::view_of(r);
  std::vector<sycl::event> events;
  const auto start = [&](std::size_t offset, std::size_t rank, std::size_t length) {
    events.push_back(world::queue(rank).fill(ranges::local(all.begin() + offset), value, length));
  };
  detail::for_each_stretch(all.size(), start, all.begin());
  return world::join(events);
}
template <std::random_access_iterator It>
sycl::event fill_async(It first, It last, const std::iter_value_t<It>& value) {
  return sp::fill_async(rng::subrange(first, last), value);
}

template <rng::range R> void print_range(R&& r, const std::string& label = "") {
  std::vector<rng::range_value_t<R>> values;
  algorithms::copy(r, std::back_inserter(values));
  std::cout << label << (label.empty() ? "" : ": ") << rng::views::all(values) << '\n';
}

template <distributed_range R> void print_range_details(R&& r, const std::string& label = "") {
  std::cout << label << (label.empty() ? "" : ": ") << rng::distance(r) << " elements\n";
  for (auto&& segment : ranges::segments(r))
    std::cout << "  " << rng::distance(segment) << " on rank " << ranges::rank(segment) << '\n';
}

} // namespace dr::sp

namespace dr::__detail {

template <typename F> sycl::event parallel_for(sycl::queue& q, sycl::range<1> count, F function) {
  return q.parallel_for(count, function);
}

} // namespace dr::__detail

#include <sycl/detail/restore_macros.inc>

#pragma once

// Scans and stream compaction: algorithms in which each piece depends on all the pieces before it.

#include <sycl/detail/hide_macros.inc>

#include <dr/algorithms/reduce.hpp>
#include <dr/detail/remote_ptr.hpp>
#include <falx/algorithms/scan.hpp>
#include <falx/algorithms/select.hpp>

namespace dr::detail::no_adl {

/// Reduces all pieces but the last, and then calls `start(queue, piece, carry)` with the total of what lies before.
template <typename T, typename R, typename Out, typename Op, typename Start>
auto scan(R&& r, Out&& out, const std::optional<T>& init, const Op& op, Start start) {
  const auto in = detail::view_of(r);
  const auto first_out = detail::start_of(out);
  const plan work(in.size(), in.begin(), first_out);
  const auto leading = std::span(work.pieces).first(std::max<std::size_t>(work.pieces.size(), 1) - 1);
  const auto totals = detail::reduce_pieces<typename decltype(work)::world, T>(leading, init, op);
  std::vector<std::optional<T>> carries = {init};
  for (std::size_t i = 0; i != totals.size(); ++i)
    carries.emplace_back(i == 0 ? totals[0] : static_cast<T>(op(*carries.back(), totals[i])));
  work.run([&](sycl::queue& q, const auto& p) { return start(q, p, carries[p.index]); });
  return first_out + static_cast<std::ptrdiff_t>(in.size());
}

template <typename T, typename R, typename Out, typename Op>
auto inclusive_scan(R&& r, Out&& out, const Op& op, const std::optional<T>& init) {
  return detail::scan<T>(r, out, init, op, [&](sycl::queue& q, const auto& p, const std::optional<T>& carry) {
    return carry ? on_device::inclusive_scan(q, p.begin(), p.end(), p.out(), op, *carry)
                 : on_device::inclusive_scan(q, p.begin(), p.end(), p.out(), op);
  });
}

} // namespace dr::detail::no_adl

namespace dr::algorithms {

// The output of a scan may be its input.

template <rng::random_access_range R, typename Out, typename Op = std::plus<>>
auto inclusive_scan(R&& r, Out&& out, Op op = {}) {
  return detail::inclusive_scan<rng::range_value_t<R>>(r, out, op, {});
}

template <rng::random_access_range R, typename Out, typename Op, typename T>
auto inclusive_scan(R&& r, Out&& out, Op op, T init) {
  return detail::inclusive_scan<T>(r, out, op, init);
}

template <rng::random_access_range R, typename Out, typename T, typename Op = std::plus<>>
auto exclusive_scan(R&& r, Out&& out, T init, Op op = {}) {
  return detail::scan<T>(r, out, init, op, [&](sycl::queue& q, const auto& p, const std::optional<T>& carry) {
    return detail::on_device::exclusive_scan(q, p.begin(), p.end(), p.out(), *carry, op);
  });
}

/// Keeps the order. Returns the end of the output.
template <rng::random_access_range R, typename Out, typename Predicate>
auto copy_if(R&& r, Out&& out, Predicate predicate) {
  using T = rng::range_value_t<R>;
  const auto in = detail::view_of(r);
  const detail::plan work(in.size(), in.begin());
  using world = typename decltype(work)::world;
  std::vector<std::shared_ptr<T>> kept;
  for (const auto& p : work.pieces) kept.push_back(detail::allocate_on<world, T>(p.rank, p.size));
  const auto counts = work.template gather<std::size_t>([&](sycl::queue& q, const auto& p) {
    return detail::on_device::copy_if(q, p.begin(), p.end(), kept[p.index].get(), predicate);
  });

  // Every process needs the owners' addresses to describe the result as one range.
  detail::shared_values<world, const T*> addresses(kept.size());
  for (std::size_t i = 0; i != kept.size(); ++i) addresses.set(i, kept[i].get());
  addresses.share();
  std::vector<detail::segment<detail::remote_ptr<const T, world>>> segments;
  for (const auto& p : work.pieces) segments.push_back({{addresses[p.index], {p.rank}}, counts[p.index], p.rank});
  return algorithms::copy(detail::join(segments), out);
}

} // namespace dr::algorithms

#include <sycl/detail/restore_macros.inc>

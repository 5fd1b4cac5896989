#pragma once

// Reduces `load(i)` over a range of indices. It is built on sycl::reduction, which combines values in work-item order.

#include <falx/algorithms/detail/chunks.hpp>
#include <falx/algorithms/detail/tiles.hpp>
#include <falx/algorithms/pending.hpp>

#include <cstddef>

namespace falx::detail {

/// A reduction variable whose initial value is a kernel argument, so that no earlier command has to store it.
template <typename T, typename Op> struct seeded_variable : reduction_variable<T*, monoid<T, Op>, 0, 1> {
  void store_result(std::size_t, const typename monoid<T, Op>::partial& sum) const {
    *this->target = this->combine.value_of(this->combine(seed, sum));
  }

  T seed;
};

/// Each sub-group takes one contiguous part of the range. At each step its lanes reduce adjacent runs of elements, and
/// the sub-group combines their sums in order.
template <typename T, typename Load, typename Op>
void reduce_in_order_by_tiles(device_work& work, std::size_t count, const Load& load,
                              const seeded_variable<T, Op>& variable) {
  constexpr std::uint32_t items = 256;
  constexpr std::size_t run = std::max<std::size_t>(32 / sizeof(T), 2);
  constexpr std::size_t most_groups = 4096;
  const std::size_t steps = divide_up(count, most_groups * items * run);
  const auto combine = variable.combine;
  const auto reduce_stretch = [=](sycl::nd_item<1> item, auto& total) {
    const sycl::sub_group lanes = item.get_sub_group();
    const std::size_t begin = item.get_global_id(0) / tile_lanes() * tile_lanes() * run * steps;
    const std::size_t end = std::min(count, begin + tile_lanes() * run * steps);
    for (std::size_t start = begin; start < end; start += tile_lanes() * run) {
      const std::size_t first = start + lanes.get_local_linear_id() * run;
      auto sum = combine.identity;
      if (first + run <= end) {
        sum = detail::fold<T>(0, run, [&](std::size_t k) { return load(first + k); }, combine.op);
      } else if (first < end) {
        sum = detail::fold<T>(first, end, load, combine.op);
      }
      sum = sycl::inclusive_scan_over_group(lanes, sum, combine);
      if (lanes.get_local_linear_id() == tile_lanes() - 1) total.combine(combine.value_of(sum));
    }
  };
  detail::for_each_tile<items>(work, divide_up(count, items * run * steps), reduce_stretch, variable);
}

template <typename T, typename Load, typename Op>
void reduce_in_order(device_work& work, std::size_t count, const Load& load, const seeded_variable<T, Op>& variable) {
  if constexpr (fits_tiles_v<T>) {
    if (suits_tiles(work)) return detail::reduce_in_order_by_tiles(work, count, load, variable);
  }
  const auto reduce_chunk = [load, op = variable.combine.op](chunk piece, auto& total) {
    total.combine(detail::fold<T>(piece.begin, piece.end, load, op));
  };
  detail::for_each_chunk(work, chunks(work, count), reduce_chunk, variable);
}

/// Submits the reduction, and returns the address that will hold the result. `count` must not be 0.
template <typename T, typename Load, typename Op>
T* reduce_indices(device_work& work, std::size_t count, const Load& load, const T& init, const Op& op) {
  const seeded_variable<T, Op> variable{{work.allocate_result<T>(), detail::make_monoid<T>(op), true}, init};
  if constexpr (commutes_v<Op, T>) {
    work.submit([&](sycl::handler& cgh) {
      cgh.parallel_for(sycl::range<1>(count), variable,
                       [=](sycl::id<1> i, auto& total) { total.combine(static_cast<T>(load(i[0]))); });
    });
  } else {
    detail::reduce_in_order(work, count, load, variable);
  }
  return variable.target;
}

template <typename T, typename Load, typename Op>
algorithms::pending<T> start_reduce(sycl::queue& q, std::size_t count, const Load& load, const T& init, const Op& op) {
  device_work work(q);
  const T* const result = count == 0 ? nullptr : detail::reduce_indices(work, count, load, init, op);
  return {std::move(work), result, init};
}

} // namespace falx::detail

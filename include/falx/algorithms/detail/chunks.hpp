#pragma once

// The CPU's form of an algorithm: a few long chunks for each core, each processed serially by one work-item. Chunks
// never wait for each other, so this form is also used on any device that tiles (see tiles.hpp) do not suit.

#include <falx/algorithms/detail/device_work.hpp>

#include <algorithm>
#include <cstddef>

namespace falx::detail {

struct chunk {
  std::size_t index;
  std::size_t begin;
  std::size_t end; ///< Always greater than `begin`.
};

class chunks {
public:
  /// `elements` is not 0. Each chunk but the last is a multiple of `granule` long.
  chunks(device_work& work, std::size_t elements, std::size_t granule = 1024) : elements_(elements) {
    constexpr std::size_t for_each_unit = 8;
    const std::size_t units = work.queue().get_device().get_info<sycl::info::device::max_compute_units>();
    length_ = divide_up(divide_up(elements, units * for_each_unit), granule) * granule;
  }

  std::size_t count() const noexcept { return divide_up(elements_, length_); }
  sycl::nd_range<1> launch_range() const noexcept { return {count(), 1}; }

  chunk operator[](std::size_t index) const noexcept {
    return {index, index * length_, std::min(elements_, (index + 1) * length_)};
  }

private:
  std::size_t elements_;
  std::size_t length_;
};

template <typename F> struct chunk_kernel {
  template <typename... Reducers>
  [[sycl::reqd_work_group_size(1)]] void operator()(sycl::nd_item<1> item, Reducers&... reducers) const {
    function(pieces[item.get_group(0)], reducers...);
  }

  chunks pieces;
  F function;
};

/// Calls `function(chunk, reducers...)` for each chunk.
template <typename F, typename... Reductions>
void for_each_chunk(device_work& work, const chunks& pieces, const F& function, const Reductions&... reductions) {
  work.submit([&](sycl::handler& cgh) {
    cgh.parallel_for(pieces.launch_range(), reductions..., chunk_kernel<F>{pieces, function});
  });
}

/// Combines `load(i)` in order over a range of indices, which must not be empty.
template <typename T, typename Load, typename Op>
T fold(std::size_t begin, std::size_t end, const Load& load, const Op& op) {
  T sum = load(begin);
  for (std::size_t i = begin + 1; i < end; ++i) sum = static_cast<T>(op(sum, static_cast<T>(load(i))));
  return sum;
}

} // namespace falx::detail

#pragma once

// Work-items that work together: through local memory, in sub-groups, and in reductions and algorithms.

#include "check.hpp"

#include <falx/algorithms.hpp>

#include <bit>
#include <numeric>

namespace falx::checks {

/// Each group rotates its values through local memory, by one place in each of several rounds.
inline void rotate_in_groups(sycl::queue& q, std::size_t items, std::size_t words) {
  constexpr std::size_t rounds = 5;
  const array<> out(q, 8 * items);
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<std::uint32_t> memory(words, h);
    h.parallel_for(sycl::nd_range<1>(8 * items, items), [=, out = out.data()](sycl::nd_item<1> at) {
      const std::size_t own = at.get_local_id(0);
      std::uint32_t value = scrambled(at.get_global_id(0));
      for (std::size_t round = 0; round < rounds; ++round) {
        memory[words - 1 - own] = value;
        sycl::group_barrier(at.get_group());
        value = memory[words - 1 - (own + 1) % items];
        sycl::group_barrier(at.get_group());
      }
      out[at.get_global_id(0)] = value;
    });
  });
  expect_each(out.read(), [&](std::size_t i) { return scrambled(i - i % items + (i + rounds) % items); });
}

inline void local_memory(sycl::queue& q) { rotate_in_groups(q, 100, 100); }

inline void large_work_groups(sycl::queue& q) {
  const sycl::device device = q.get_device();
  const std::size_t items = std::min<std::size_t>(device.get_info<sycl::info::device::max_work_group_size>(), 1024);
  rotate_in_groups(q, items,
                   std::min<std::size_t>(device.get_info<sycl::info::device::local_mem_size>(), 64 << 10) * 7 / 8 / 4);
}

/// What a work-item sees of its sub-group, in the order of `sub_group_findings`.
inline constexpr const char* sub_group_findings[] = {"size", "lane", "shuffle", "sum", "scan", "vote"};
inline constexpr std::size_t sub_group_items = 256;

inline void probe_sub_group(sycl::nd_item<1> at, std::uint32_t* out) {
  const sycl::sub_group lanes = at.get_sub_group();
  const auto own = static_cast<std::uint32_t>(at.get_global_id(0));
  const std::uint32_t found[] = {
      lanes.get_local_linear_range(),
      lanes.get_local_linear_id(),
      sycl::select_from_group(lanes, own, lanes.get_local_linear_range() - 1 - lanes.get_local_linear_id()),
      sycl::reduce_over_group(lanes, own, sycl::plus<>()),
      sycl::exclusive_scan_over_group(lanes, 2U, sycl::plus<>()),
      sycl::any_of_group(lanes, own == 127)};
  for (std::size_t k = 0; k < std::size(found); ++k) out[k * sub_group_items + own] = found[k];
}

/// `Size` is 0 for the size that the device chooses.
template <std::uint32_t Size> void sub_groups(sycl::queue& q) {
  if (Size != 0 && !lists<sycl::info::device::sub_group_sizes>(q, Size))
    throw skipped(text_of("the device has no sub-groups of ", Size));
  const array<> out(q, std::size(sub_group_findings) * sub_group_items);
  const sycl::nd_range<1> shape(sub_group_items, 128);
  std::uint32_t* const data = out.data();
  if constexpr (Size == 0)
    q.parallel_for(shape, [=](sycl::nd_item<1> at) { probe_sub_group(at, data); });
  else
    q.parallel_for(shape, [=](sycl::nd_item<1> at) [[sycl::reqd_sub_group_size(Size)]] { probe_sub_group(at, data); });
  const std::vector<std::uint32_t> got = out.read();
  const std::size_t size = Size != 0 ? Size : got[0];
  if (size == 0 || size > 64) throw std::runtime_error(text_of("the size is ", size));
  for (std::size_t i = 0; i < sub_group_items; ++i) {
    const std::size_t lane = i % size;
    const std::size_t first = i - lane;
    const std::size_t wanted[] = {
        size, lane, first + size - 1 - lane, first * size + size * (size - 1) / 2, 2 * lane, first + size == 128};
    for (std::size_t k = 0; k < std::size(wanted); ++k)
      expect_equal(text_of("the ", sub_group_findings[k], " of work-item ", i), got[k * sub_group_items + i],
                   wanted[k]);
  }
}

inline void non_uniform_groups(sycl::queue& q) {
  FALX_NEEDS(q, ext_oneapi_ballot_group);
  const array<> out(q, 128);
  q.parallel_for(sycl::nd_range<1>(128, 64), [out = out.data()](sycl::nd_item<1> at) [[sycl::reqd_sub_group_size(32)]] {
    const auto own = static_cast<std::uint32_t>(at.get_global_id(0));
    const auto part = syclex::get_ballot_group(at.get_sub_group(), own % 4 == 1);
    if (own % 4 == 1)
      out[own] = sycl::reduce_over_group(part, own % 32, sycl::plus<>());
    else
      out[own] = sycl::group_broadcast(part, own, 1);
  });
  expect_each(out.read(), [](std::size_t i) { return i % 4 == 1 ? 120 : i / 32 * 32 + 2; });
}

/// The groups' size is a multiple of no sub-group's.
inline void group_algorithms(sycl::queue& q) {
  constexpr std::size_t items = 150;
  const array<> scans(q, 3 * items);
  const array<> others(q, 3 * items);
  q.parallel_for(sycl::nd_range<1>(3 * items, items),
                 [scans = scans.data(), others = others.data()](sycl::nd_item<1> at) {
                   const sycl::group<1> group = at.get_group();
                   const auto own = static_cast<std::uint32_t>(at.get_global_id(0));
                   scans[own] = sycl::inclusive_scan_over_group(group, own % items + 1, sycl::plus<>());
                   others[own] = sycl::reduce_over_group(group, own, sycl::maximum<>()) << 16 |
                                 sycl::group_broadcast(group, own, 77) << 1 | sycl::all_of_group(group, own != 200);
                 });
  expect_each(scans.read(), [](std::size_t i) { return (i % items + 1) * (i % items + 2) / 2; }, "scan");
  expect_each(others.read(), [](std::size_t i) {
    const std::size_t first = i - i % items;
    return (first + items - 1) << 16 | (first + 77) << 1 | (first != items);
  });
}

inline constexpr std::size_t many = 300007;

inline void reductions(sycl::queue& q) {
  const array<> out(q, 2, memory_kind::device, 0);
  q.parallel_for(sycl::range(many), sycl::reduction(out.data(), sycl::plus<>()),
                 sycl::reduction(out.data() + 1, sycl::maximum<>()), [](sycl::id<1> i, auto& sum, auto& most) {
                   sum += scrambled(i);
                   most.combine(scrambled(i));
                 });
  const auto values = vector_of(many, scrambled);
  expect_equal("the sum", out.read()[0], std::accumulate(values.begin(), values.end(), 0U));
  expect_equal("the maximum", out.read()[1], std::ranges::max(values));
}

/// Runs an algorithm in place on the device, and its namesake on the host.
template <typename OnDevice, typename OnHost>
void compare_algorithm(sycl::queue& q, const OnDevice& on_device, const OnHost& on_host) {
  auto values = vector_of(many, scrambled);
  const array<> data(q, values);
  on_device(data.data(), data.data() + many);
  on_host(values.data(), values.data() + many);
  expect_each(data.read(), [&](std::size_t i) { return values[i]; });
}

inline void scan(sycl::queue& q) {
  compare_algorithm(
      q, [&](auto first, auto last) { algorithms::inclusive_scan(q, first, last, first); },
      [](auto first, auto last) { std::partial_sum(first, last, first); });
}

template <typename Compare> void sort(sycl::queue& q) {
  compare_algorithm(
      q, [&](auto first, auto last) { algorithms::sort(q, first, last, Compare()); },
      [](auto first, auto last) { std::sort(first, last, Compare()); });
}

struct by_low_half {
  bool operator()(std::uint32_t left, std::uint32_t right) const { return std::rotl(left, 16) < std::rotl(right, 16); }
};

inline void matrices(sycl::queue& q) {
  using namespace syclex::matrix;
  constexpr std::size_t side = 16;
  if (!lists<sycl::info::device::sub_group_sizes>(q, 32U)) throw skipped("the device has no sub-groups of 32");
  const auto element = [](std::size_t i) { return static_cast<std::int8_t>(scrambled(i)); };
  const array<std::int8_t> factors(q, vector_of(2 * side * side, element));
  const array<std::int32_t> out(q, side * side);
  q.parallel_for(sycl::nd_range<1>(32, 32), [in = factors.data(), out = out.data()](sycl::nd_item<1> at) {
    const auto global = [](auto* pointer) {
      return sycl::address_space_cast<sycl::access::address_space::global_space, sycl::access::decorated::no>(pointer);
    };
    const sycl::sub_group lanes = at.get_sub_group();
    joint_matrix<sycl::sub_group, std::int8_t, use::a, side, side, layout::row_major> left;
    joint_matrix<sycl::sub_group, std::int8_t, use::b, side, side, layout::row_major> right;
    joint_matrix<sycl::sub_group, std::int32_t, use::accumulator, side, side> sum;
    joint_matrix_fill(lanes, sum, 1);
    joint_matrix_load(lanes, left, global(in), side);
    joint_matrix_load(lanes, right, global(in + side * side), side);
    joint_matrix_mad(lanes, sum, left, right, sum);
    joint_matrix_store(lanes, sum, global(out), side, layout::row_major);
  });
  expect_each(out.read(), [&](std::size_t i) {
    int sum = 1;
    for (std::size_t k = 0; k < side; ++k) sum += element(i / side * side + k) * element((side + k) * side + i % side);
    return sum;
  });
}

} // namespace falx::checks

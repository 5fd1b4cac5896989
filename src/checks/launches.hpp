#pragma once

// Kernels of each kind, and the ways in which values reach them.

#include "check.hpp"

#include <array>

namespace falx::checks {

inline void single_task(sycl::queue& q) {
  const array<> out(q, 1);
  q.single_task([out = out.data()] { *out = 42; });
  expect_equal("the value", out.read()[0], 42);
}

inline void range_1d(sycl::queue& q) {
  expect_same_as_host(q, 100003, [](std::size_t i) { return scrambled(i); });
}

inline void range_3d(sycl::queue& q) {
  const sycl::range<3> shape(7, 13, 37);
  const array<> out(q, shape.size());
  q.parallel_for(shape,
                 [out = out.data()](sycl::item<3> at) { out[at.get_linear_id()] = at[0] << 16 | at[1] << 8 | at[2]; });
  expect_each(out.read(), [](std::size_t i) { return i / 37 / 13 << 16 | i / 37 % 13 << 8 | i % 37; });
}

inline void nd_range_2d(sycl::queue& q) {
  const sycl::nd_range<2> shape({12, 50}, {4, 10});
  const array<> out(q, shape.get_global_range().size());
  q.parallel_for(shape, [out = out.data()](sycl::nd_item<2> at) {
    out[at.get_global_linear_id()] = at.get_group_linear_id() << 8 | at.get_local_linear_id();
  });
  expect_each(out.read(),
              [](std::size_t i) { return (i / 50 / 4 * 5 + i % 50 / 10) << 8 | (i / 50 % 4 * 10 + i % 10); });
}

inline void hierarchical_kernel(sycl::queue& q) {
  constexpr std::size_t items = 32;
  const array<> out(q, 5 * items);
  q.submit([&](sycl::handler& h) {
    h.parallel_for_work_group(sycl::range(5), sycl::range(items), [out = out.data()](sycl::group<1> group) {
      std::uint32_t shared[items];
      group.parallel_for_work_item(
          [&](sycl::h_item<1> at) { shared[at.get_local_id(0)] = scrambled(at.get_global_id(0)); });
      group.parallel_for_work_item(
          [&](sycl::h_item<1> at) { out[at.get_global_id(0)] = shared[at.get_local_id(0) ^ 21]; });
    });
  });
  expect_each(out.read(), [](std::size_t i) { return scrambled(i ^ 21); });
}

inline void large_captures(sycl::queue& q) {
  std::array<std::uint32_t, 300> table{};
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = scrambled(i);
  expect_same_as_host(q, 1000, [table](std::size_t i) { return table[i * 7 % table.size()]; });
}

inline void private_arrays_and_branches(sycl::queue& q) {
  expect_same_as_host(q, 1000, [](std::size_t i) {
    std::uint32_t counts[61] = {};
    for (std::size_t n = i + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) ++counts[n % 61];
    return counts[i % 61] << 8 | counts[2];
  });
}

inline sycl::ext::oneapi::experimental::device_global<std::uint32_t[2]> global_pair;

inline void device_global(sycl::queue& q) {
  std::uint32_t pair[2] = {5, 7};
  q.memcpy(global_pair, pair).wait_and_throw();
  q.single_task([] { global_pair[1] *= global_pair[0]; }).wait_and_throw();
  q.memcpy(pair, global_pair).wait_and_throw();
  expect_equal("the product", pair[1], 35);
}

inline constexpr sycl::specialization_id<std::uint32_t> factor(3);

inline void specialization_constants(sycl::queue& q) {
  for (const std::uint32_t value : {3, 11, 12}) {
    const array<> out(q, 100);
    q.submit([&](sycl::handler& h) {
      if (value != 3) h.set_specialization_constant<factor>(value);
      h.parallel_for(sycl::range(100), [out = out.data()](sycl::item<1> at, sycl::kernel_handler constants) {
        out[at[0]] = at[0] * constants.get_specialization_constant<factor>();
      });
    });
    expect_each(out.read(), [&](std::size_t i) { return i * value; });
  }
}

} // namespace falx::checks

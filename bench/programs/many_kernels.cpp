// A file of KERNELS kernels, whose build is timed. Each has a loop and a branch, and every fifth a barrier.

#include <sycl/sycl.hpp>

#include <utility>

#ifndef KERNELS
#define KERNELS 50
#endif

constexpr unsigned items = 256, group = 64;

template <unsigned Kernel> unsigned mix(unsigned value) {
  for (unsigned round = 0; round < 2 + value % 4; ++round) value = value * (2 * Kernel + 3) + round;
  return value % 3 == 0 ? value / (Kernel + 2) : value + Kernel;
}

template <unsigned Kernel> void run(sycl::queue& q, unsigned* data, std::vector<unsigned>& expected) {
  for (unsigned& value : expected) value = mix<Kernel>(value);
  if constexpr (Kernel % 5 != 0) {
    q.parallel_for(sycl::range<1>(items), [=](sycl::id<1> i) { data[i] = mix<Kernel>(data[i]); });
  } else {
    for (unsigned i = 0; i < items; i += 2) std::swap(expected[i], expected[i + 1]);
    q.submit([&](sycl::handler& h) {
      const sycl::local_accessor<unsigned> mixed(group, h);
      h.parallel_for(sycl::nd_range<1>(items, group), [=](sycl::nd_item<1> item) {
        mixed[item.get_local_id(0)] = mix<Kernel>(data[item.get_global_id(0)]);
        sycl::group_barrier(item.get_group());
        data[item.get_global_id(0)] = mixed[item.get_local_id(0) ^ 1];
      });
    });
  }
}

template <unsigned... Kernels> bool run_all(std::integer_sequence<unsigned, Kernels...> /*kernels*/) {
  sycl::queue q{sycl::property::queue::in_order()};
  unsigned* data = sycl::malloc_shared<unsigned>(items, q);
  std::vector<unsigned> expected(items);
  for (unsigned i = 0; i < items; ++i) data[i] = expected[i] = i;
  for (const auto step : {run<Kernels>...}) step(q, data, expected);
  q.wait();
  const bool right = std::equal(expected.begin(), expected.end(), data);
  sycl::free(data, q);
  return right;
}

int main() { return run_all(std::make_integer_sequence<unsigned, KERNELS>()) ? 0 : 1; }

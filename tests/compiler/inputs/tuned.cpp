// Kernels whose PTX shows what the lowering made of them.

#include <sycl/sycl.hpp>

void sum_remainders(sycl::queue& q, long* total, long count) {
  q.single_task([=] {
    long sum = 0;
    for (int i = 0; i < count; ++i) sum += i % 7;
    *total = sum;
  });
}

void copy_twice(sycl::queue& q, const float* from, float* to) {
  q.parallel_for(sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1> item) {
    const std::size_t i = item.get_global_id(0);
    to[i] = from[i];
    to[i + 64] = from[i + 64];
  });
}

// A whole program that includes only some of sycl_khr_split_headers' files.

#include <sycl/khr/split_headers/accessor.hpp>
#include <sycl/khr/split_headers/buffer.hpp>
#include <sycl/khr/split_headers/index_space.hpp>
#include <sycl/khr/split_headers/queue.hpp>
#include <sycl/khr/split_headers/reduction.hpp>

int main() {
  sycl::buffer<int> sum(1);
  sycl::queue().submit([&](sycl::handler& h) {
    const auto total = sycl::reduction(sum, h, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
    h.parallel_for(sycl::range(10), total, [](sycl::id<1> i, auto& reducer) { reducer += static_cast<int>(i); });
  });
  return sum.get_host_access()[0] == 45 ? 0 : 1;
}

// Adds up the first million squares on the best device at hand, and checks the sum.

#include <sycl/sycl.hpp>

#include <cstdint>
#include <iostream>

int main() {
  constexpr std::uint64_t n = 1'000'000;
  sycl::queue q;
  auto* sum = sycl::malloc_shared<std::uint64_t>(1, q);
  *sum = 0;

  q.parallel_for(sycl::range<1>(n), sycl::reduction(sum, sycl::plus<>()), [](sycl::id<1> i, auto& total) {
     const std::uint64_t k = i[0] + 1;
     total += k * k;
   }).wait();

  const bool right = *sum == n * (n + 1) * (2 * n + 1) / 6;
  std::cout << "Ran on " << q.get_device().get_info<sycl::info::device::name>() << ": the sum is " << *sum
            << (right ? ", which is correct.\n" : ", which is WRONG.\n");
  sycl::free(sum, q);
  return right ? 0 : 1;
}

#include <sycl/sycl.hpp>

#include <numeric>

int sum_of_squares(int n) {
  sycl::queue q;
  int* squares = sycl::malloc_shared<int>(n, q);
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { squares[i] = static_cast<int>(i[0] * i[0]); }).wait();
  const int sum = std::accumulate(squares, squares + n, 0);
  sycl::free(squares, q);
  return sum;
}

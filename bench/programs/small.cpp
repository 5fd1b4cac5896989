// The 15-line program whose build and start are timed.
#include <sycl/sycl.hpp>

int main() {
  constexpr int n = 1024;
  sycl::queue q;
  int* squares = sycl::malloc_shared<int>(n, q);
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { squares[i] = i[0] * i[0]; });
  q.wait();
  bool right = true;
  for (int i = 0; i < n; ++i) right = right && squares[i] == i * i;
  sycl::free(squares, q);
  std::cout << (right ? "right" : "wrong") << '\n';
  return right ? 0 : 1;
}

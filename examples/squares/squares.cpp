#include <iostream>
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  size_t* squares = sycl::malloc_shared<size_t>(1000, q);
  q.parallel_for(1000, [=](size_t i) { squares[i] = i * i; }).wait();
  std::cout << squares[999] << " from " << q.get_device().get_info<sycl::info::device::name>() << '\n';
  sycl::free(squares, q);
}

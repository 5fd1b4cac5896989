// Two threads write one value with no order between them. The checker sees that only if it intercepts libpthread.

#include <sycl/sycl.hpp>

#include <thread>

int main() {
  sycl::queue q;
  auto* value = sycl::malloc_shared<int>(1, q);
  std::thread other([&] { q.single_task([=] { *value = 1; }).wait(); });
  *value = 2;
  other.join();
}

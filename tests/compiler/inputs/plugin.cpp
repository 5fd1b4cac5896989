// A shared library with a kernel that calls into another of its files.

#include <sycl/sycl.hpp>

SYCL_EXTERNAL int answer();

extern "C" int run_kernel() try {
  sycl::queue q{sycl::cpu_selector_v};
  int* result = sycl::malloc_shared<int>(1, q);
  q.single_task([=] { *result = answer(); }).wait();
  const int value = *result;
  sycl::free(result, q);
  return value;
} catch (const sycl::exception& error) {
  std::puts(error.what());
  return -1;
}

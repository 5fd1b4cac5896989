// A kernel with a specialization constant and a device branch, both of which the compiler must find in a stored AST.

#include <sycl/sycl.hpp>

inline constexpr sycl::specialization_id<int> tens{0};

inline int units() {
#ifdef __SYCL_DEVICE_ONLY__
  return 2;
#else
  return 0;
#endif
}

inline int run_kernel() {
  sycl::queue q{sycl::cpu_selector_v};
  int* result = sycl::malloc_shared<int>(1, q);
  q.submit([&](sycl::handler& h) {
    h.set_specialization_constant<tens>(40);
    h.single_task([=](sycl::kernel_handler k) { *result = k.get_specialization_constant<tens>() + units(); });
  });
  q.wait();
  return *result;
}

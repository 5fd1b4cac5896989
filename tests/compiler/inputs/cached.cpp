// Prints what its kernel's device branch computes. The scenario writes the headers.

#include <sycl/sycl.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#include "for_device.hpp"
#define BY_PARSE static_cast<void>(0)
#else
#define BY_PARSE void()
constexpr int value = 0;
#endif

#if defined(__SYCL_DEVICE_ONLY__) && defined(__NVPTX__)
#include "for_ptx.hpp"
#else
constexpr int extra = 0;
#endif

int main() {
  sycl::queue q{sycl::cpu_selector_v};
  int* result = sycl::malloc_shared<int>(1, q);
  // The macro moves the lambda to another column in preprocessed source.
  (BY_PARSE, q).single_task([=] { *result = value + extra; }).wait();
  std::printf("%d\n", *result);
}

// Each warning is printed once, whichever parses meet it.

#include <sycl/sycl.hpp>

// CHECK-DAG: warned.cpp:[[@LINE+1]]:{{.*}} warning: everywhere
#warning everywhere
#ifdef __SYCL_DEVICE_ONLY__
// CHECK-DAG: warned.cpp:[[@LINE+1]]:{{.*}} warning: on devices
#warning on devices
#endif

/// The parses that skip its only call do not call it unused.
static int for_the_host() { return 1; }

int submit(sycl::queue& q, int* p) {
  q.single_task([=] {
#if defined(__SYCL_DEVICE_ONLY__) && defined(__NVPTX__)
    // CHECK-DAG: warned.cpp:[[@LINE+1]]:{{.*}} warning: unused variable 'for_ptx'
    int for_ptx;
#elif defined(__SPIR__)
    // CHECK-DAG: warned.cpp:[[@LINE+1]]:{{.*}} warning: unused variable 'for_spirv'
    int for_spirv;
#endif
    *p = 1;
  });
#ifdef __SYCL_DEVICE_ONLY__
  return 0;
#else
  return for_the_host();
#endif
}

// Kernels that differ with __SYCL_DEVICE_ONLY__, and an attribute that does not fit its kernel.

#include <sycl/sycl.hpp>

void submit(sycl::queue& q, int* a, int* b) {
#if __SYCL_DEVICE_ONLY__
  int* device_only = a;
#endif
  // CHECK-DAG: disagreement.cpp:[[@LINE+1]]:{{.*}} error: kernel 'captures' captures other variables{{.*}} lacks 'device_only'
  q.single_task<class captures>([=] {
#if __SYCL_DEVICE_ONLY__
    *device_only = 1;
#else
    *b = 1;
#endif
  });

  const auto stored = [=] {
#if __SYCL_DEVICE_ONLY__
    return -*b + *a;
#else
    return *a - *b;
#endif
  };
  const auto* pointer = sycl::malloc_shared<decltype(stored)>(1, q);
  // CHECK-DAG: disagreement.cpp:[[@LINE+1]]:{{.*}} error: kernel 'indirect' captures 'pointer', which has another layout
  q.single_task<class indirect>([=] { *a = (*pointer)(); });

#if !__SYCL_DEVICE_ONLY__
  // CHECK-DAG: disagreement.cpp:[[@LINE+1]]:{{.*}} error: kernel 'lonely' does not exist when __SYCL_DEVICE_ONLY__ is defined
  q.single_task<class lonely>([] {});
#endif

  // CHECK-DAG: disagreement.cpp:[[@LINE+1]]:{{.*}} error: kernel 'flat' has 2 dimensions, but its reqd_work_group_size gives 1
  q.parallel_for<class flat>(sycl::nd_range<2>({4, 4}, {2, 2}), [](sycl::nd_item<2>) [[sycl::reqd_work_group_size(4)]] {});
}

// Kernels that only the CPU can run are built for it alone, and that is no error even under -Werror.

#include <sycl/sycl.hpp>

#include <immintrin.h>

int main() {
  sycl::queue q{sycl::cpu_selector_v};
  auto* p = sycl::malloc_shared<unsigned>(2, q);
  p[0] = p[1] = 1;
  // CHECK: host_only.cpp:[[@LINE+1]]:{{.*}} warning: kernel 'borrower' captures 'p' by reference
  q.single_task<class borrower>([&] { p[1] *= p[0]; }).wait();
  // CHECK: host_only.cpp:[[@LINE+1]]:{{.*}} warning: kernel 'checksum' is built for the CPU alone: it uses the processor intrinsic
  q.single_task<class checksum>([=] { p[0] = _mm_crc32_u32(0, p[0]); });
  // CHECK: host_only.cpp:[[@LINE+1]]:{{.*}} warning: kernel 'wide' is built for the CPU alone: it uses long double
  q.single_task<class wide>([=] { p[1] = (p[1] + 0x1p63L) - 0x1p63L; });
  q.wait();
  return p[0] == _mm_crc32_u32(0, 1) && p[1] == 1 ? 0 : 1;
}

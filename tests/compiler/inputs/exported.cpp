// With EXPORTS, a SYCL_EXTERNAL function that has a branch for each target. Without, a kernel that calls it.

#include <sycl/sycl.hpp>

struct pair {
  float first, second;
};

SYCL_EXTERNAL int branch(pair values);

#ifdef EXPORTS
int branch(pair values) {
  int sum = static_cast<int>(values.first + values.second);
#if defined(__NVPTX__)
  asm("add.s32 %0, %0, 31337;" : "+r"(sum));
#elif defined(__SYCL_NATIVE_CPU__)
  sum += 40;
#endif
  return sum;
}
#else
int main() {
  sycl::queue q{sycl::cpu_selector_v};
  int* p = sycl::malloc_shared<int>(1, q);
  q.single_task<class caller>([=] { *p = branch({0.5F, 1.5F}); }).wait();
  std::printf("%d\n", *p);
}
#endif

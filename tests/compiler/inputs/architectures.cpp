// Each branch has code that only its own architectures can run.

#include <sycl/sycl.hpp>

namespace syclex = sycl::ext::oneapi::experimental;

int main() {
  sycl::queue q;
  int* value = sycl::malloc_shared<int>(1, q);
  *value = 21;
  q.single_task([=] {
     syclex::if_architecture_is<syclex::architecture::nvidia_gpu_sm_80>([&] {
#ifdef __NVPTX__
       asm volatile("add.s32 %0, %0, 31337;" : "+r"(*value));
#endif
     }).else_if_architecture_is<syclex::architecture::x86_64>([&] {
         asm volatile("addl %0, %0" : "+r"(*value));
       }).else_if_architecture_is<syclex::architecture::aarch64>([&] {
           asm volatile("add %w0, %w0, %w0" : "+r"(*value));
         })
         .otherwise([&] { *value = 0; });
   }).wait();
  std::printf("%d\n", *value);
  sycl::free(value, q);
}

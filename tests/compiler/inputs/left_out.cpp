// Kernels that some target goes without. Each gets one warning for each such target, and the others get none.

#include <sycl/sycl.hpp>

#if defined(__NVPTX__) || defined(__SPIR__)
constexpr bool for_gpus = true;
#else
constexpr bool for_gpus = false;
#endif

#ifdef __aarch64__
#define ADD_1000 "add %w0, %w0, #1000"
#else
#define ADD_1000 "addl $1000, %0"
#endif

int main() {
  sycl::queue q{sycl::cpu_selector_v};
  int* p = sycl::malloc_shared<int>(16, q);
  *p = 0;
  q.single_task<class empty_everywhere>([] {});
  q.parallel_for<class sums>(4, sycl::reduction(p, sycl::plus<>()), [](sycl::id<1>, auto& sum) {
     sum += for_gpus ? 2 : 1;
   }).wait();

  // CHECK-DAG: left_out.cpp:[[@LINE+1]]:{{.*}} warning: kernel 'cpu_only' is left out of the ptx target: its body is empty there, but not for the host target
  q.single_task<class cpu_only>([=] {
#ifndef __NVPTX__
     *p += 10;
#endif
   }).wait();

  // CHECK-DAG: left_out.cpp:[[@LINE+1]]:{{.*}} warning: kernel 'guarded' is left out of the spirv target: its body is empty there
  q.parallel_for<class guarded>(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) {
     assert(p != nullptr);
     sycl::group_barrier(item.get_group());
     if (item.get_global_id() >= 1) return 0;
#ifndef __SPIR__
     *p += 100000;
#endif
     return 1;
   }).wait();

#ifndef __SPIR__
  // CHECK-DAG: left_out.cpp:[[@LINE+1]]:{{.*}} warning: kernel 'absent' is left out of the spirv target: the preprocessor removes it there
  q.single_task<class absent>([=] { *p += 100; }).wait();
#endif

  // CHECK-DAG: left_out.cpp:[[@LINE+1]]:{{.*}} warning: kernel 'assembly' is built for the CPU alone: it uses inline assembly
  q.single_task<class assembly>([=] { asm(ADD_1000 : "+r"(*p)); }).wait();

  // CHECK-DAG: left_out.cpp:[[@LINE+1]]:{{.*}} warning: kernel 'wide' is left out of the ptx target: it requires work-groups larger
  q.parallel_for<class wide>(sycl::nd_range<1>(2048, 2048), [=](sycl::nd_item<1> item) [[sycl::reqd_work_group_size(2048)]] {
     if (item.get_global_id(0) == 0) *p += 10000;
   }).wait();

  try {
    // CHECK-DAG: left_out.cpp:[[@LINE+1]]:{{.*}} warning: kernel 'gpu_only' is left out of the host target: its body is empty there, but not for the ptx target
    q.parallel_for<class gpu_only>(sycl::nd_range<1>(4, 4), sycl::reduction(p, sycl::plus<>()), [](sycl::nd_item<1> item, auto& sum) {
       const int id = static_cast<int>(item.get_global_id());
       if constexpr (!for_gpus) return;
       sum += id;
     }).wait();
  } catch (const sycl::exception& error) {
    std::printf("%d %s\n", *p, error.what());
  }
}

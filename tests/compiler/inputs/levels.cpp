// A kernel with an instruction that only newer NVIDIA GPUs have.

#include <sycl/sycl.hpp>

void submit(sycl::queue& q, int* p) {
  q.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> item) {
    int& own = p[item.get_global_id(0)];
#if __SYCL_CUDA_ARCH__ >= FIRST
    own = __nvvm_redux_sync_add(own, ~0U);
#else
    own = sycl::reduce_over_group(item.get_sub_group(), own, sycl::plus<>());
#endif
  });
}

// A library with a kernel, for process.cpp to open and close.

#include <sycl/queue.hpp>

extern "C" FALX_EXPORT void increment_after(sycl::queue& q, const sycl::event& earlier, int* number) {
  q.single_task(earlier, [=] { ++*number; });
}

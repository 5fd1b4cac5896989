// A library whose one kernel is built for the CPU alone.

#include <sycl/sycl.hpp>

__attribute__((visibility("default"))) void set_to_one(sycl::queue& q, int* value) {
  q.single_task([=] { *value = 1; }).wait();
}

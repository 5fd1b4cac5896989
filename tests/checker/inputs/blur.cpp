#include <sycl/sycl.hpp>

// This is the program of docs/checker.md. Its first argument, if any, is the number of work-items.
// CHECK: WARNING: SYCL checker: data race between work-items of one work-group
// CHECK-NEXT: Write of 4 bytes by work-item 1 (local id 1 in work-group 0) of kernel 'blur':
// CHECK-NEXT: #0 operator() {{.*}}blur.cpp:[[#@LINE + 23]]:
// CHECK-NEXT: Previous read by work-item 0 (local id 0 in work-group 0) of kernel 'blur':
// CHECK-NEXT: #0 mean {{.*}}blur.cpp:[[#@LINE + 10]]:
// CHECK-NEXT: #1 operator() {{.*}}blur.cpp:[[#@LINE + 21]]:
// CHECK-NEXT: The location is at offset 4 in the work-group's 256 bytes of local memory.
// CHECK-NEXT: Kernel 'blur' was submitted at:
// CHECK: main {{.*}}blur.cpp:[[#@LINE + 13]]:
// CHECK-NEXT: Likely remedy: put a group_barrier
// CHECK-NEXT: SUMMARY: SYCL checker: race
// CHECK-NOT: WARNING
// CHECK: SYCL checker: 1 report

float mean(const float* tile, std::size_t i) { return (tile[i] + tile[(i + 1) % 64]) / 2; }

int main(int argc, char** argv) {
  const std::size_t count = argc > 1 ? std::stoul(argv[1]) : 1024;
  sycl::queue q(sycl::gpu_selector_v);
  float* data = sycl::malloc_device<float>(count, q);
  q.fill(data, 1.0F, count).wait();
  q.submit([&](sycl::handler& h) {
     sycl::local_accessor<float> tile(64, h);
     h.parallel_for<class blur>(sycl::nd_range<1>(count, 64), [=](sycl::nd_item<1> item) {
       const std::size_t i = item.get_local_id(0);
       tile[i] = data[item.get_global_id(0)];
       data[item.get_global_id(0)] = mean(&tile[0], i);
     });
   }).wait();
  sycl::free(data, q);
}

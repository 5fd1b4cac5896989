// Shows what happens when a binary has no code for the GPU. On a machine with an NVIDIA card:
//
//   falx++ -fsycl-targets=native_cpu cpu_fallback.cpp && ./a.out    runs on the CPU, and says why in one line
//   falx++ cpu_fallback.cpp && ./a.out                              takes the card, through CUDA

#include <falx/selection.hpp>
#include <sycl/sycl.hpp>

#include <iostream>

int main() try {
  for (const sycl::device& device : sycl::device::get_devices())
    std::cout << "found " << falx::device_id(device) << ", " << device.get_info<sycl::info::device::name>() << '\n';

  sycl::queue q;
  int* value = sycl::malloc_shared<int>(1, q);
  *value = 0;
  q.single_task([=] { *value = 42; }).wait();
  const int result = *value;
  sycl::free(value, q);
  std::cout << "ran on " << falx::device_id(q.get_device()) << " and got " << result << '\n';
  return result == 42 ? 0 : 1;
} catch (const sycl::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

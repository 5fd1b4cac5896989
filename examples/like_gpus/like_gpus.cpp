// Shows how processes share out a machine's GPUs when they are all of the same model.
//
//   like_gpus                        a queue for each device of the default platform, and this process's own device
//   mpirun -n 4 like_gpus            each rank's own device is a different GPU, as under srun or torchrun
//   FALX_DEVICE=gpu:free like_gpus   its own device is a GPU that no other process has claimed
//   like_gpus cuda:gpu:1             its own device is the one that this filter names, on every run

#include <falx/selection.hpp>
#include <sycl/sycl.hpp>

#include <iostream>
#include <vector>

int main(int argc, char** argv) try {
  // A GPU is opened only when work is first sent to it, so these queues cost nothing.
  std::vector<sycl::queue> queues;
  for (const sycl::device& device : sycl::platform().get_devices()) queues.emplace_back(device);
  for (const sycl::queue& q : queues) std::cout << "queue on " << falx::device_id(q.get_device()) << '\n';

  sycl::queue own = argc > 1 ? sycl::queue(sycl::ext::oneapi::filter_selector(argv[1])) : sycl::queue();
  int* value = sycl::malloc_shared<int>(1, own);
  own.fill(value, 42, 1).wait();
  const bool right = *value == 42;
  sycl::free(value, own);
  std::cout << "this process works on " << falx::device_id(own.get_device()) << '\n';
  return right ? 0 : 1;
} catch (const sycl::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

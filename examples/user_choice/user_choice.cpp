// Lets the user choose the CPU or a GPU, without touching the code that makes queues. The first of these ways wins:
//
//   user_choice cpu                  one call in main
//   FALX_DEVICE=cpu user_choice      a variable
//   FALX_DEVICE=cpu                  a line in a sycl.conf beside the program

#include <falx/selection.hpp>
#include <sycl/sycl.hpp>

#include <iostream>

/// Stands for a library that makes its own default queue.
static int answer() {
  sycl::queue q;
  std::cout << "working on " << falx::device_id(q.get_device()) << std::endl;
  int result = 0;
  {
    sycl::buffer<int> buffer(&result, 1);
    q.submit([&](sycl::handler& handler) {
      sycl::accessor out(buffer, handler, sycl::write_only);
      handler.single_task([=] { out[0] = 6 * 7; });
    });
  }
  return result;
}

int main(int argc, char** argv) try {
  if (argc > 1) falx::set_default_device(argv[1]);
  return answer() == 42 ? 0 : 1;
} catch (const sycl::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

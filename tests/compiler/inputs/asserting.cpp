// A kernel whose assertion fails when the program has an argument.

#include <sycl/sycl.hpp>

#include <cassert>

int main(int argc, char** /*argv*/) {
  sycl::queue q{sycl::cpu_selector_v};
  q.parallel_for(4, [=](sycl::id<1>) { assert(argc == 1); }).wait_and_throw();
}

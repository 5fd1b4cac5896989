// A kernel to stop in, which overruns its memory when the program has an argument.

#include <sycl/sycl.hpp>

template <typename T>
struct doubler {
  T operator()(T x) const { return 2 * x; }
};
extern template struct doubler<int>;

int main(int argc, char** /*argv*/) {
  sycl::queue q{sycl::cpu_selector_v};
  int* data = sycl::malloc_shared<int>(4, q);
  const int overrun = argc > 1 ? 1 : 0;
  q.parallel_for(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> item) {
     const int index = static_cast<int>(item.get_global_id(0));
     const int twice = doubler<int>{}(index);
     sycl::group_barrier(item.get_group());
     data[index + overrun] = twice; // The line to find.
   }).wait();
  const bool right = data[3] == 6;
  sycl::free(data, q);
  return right ? 0 : 1;
}

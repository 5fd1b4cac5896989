// Kernels that use variables which the host's branch never mentions.

#include <sycl/sycl.hpp>

#ifdef __SYCL_NATIVE_CPU__
constexpr bool on_device = true;
#else
constexpr bool on_device = false;
#endif

const std::string label = "sums";

template <typename Number>
struct adder {
  void add(sycl::queue& q, sycl::buffer<Number>& sums, Number step) const {
    const auto twice = [=] {
#ifdef __SYCL_DEVICE_ONLY__
      return 2 * step;
#else
      return 0;
#endif
    };
    q.submit([&](sycl::handler& h) {
      const sycl::accessor out(sums, h);
      h.parallel_for(sycl::nd_range<1>(8, 8), [=](auto item) [[sycl::reqd_work_group_size(8)]] {
        if constexpr (on_device) out[item.get_global_id(0)] += twice();
      });
    });
  }
};

int main(int argc, char** /*argv*/) try {
  sycl::queue q{sycl::cpu_selector_v};
  int* p = sycl::malloc_shared<int>(1, q);
  q.single_task([=] {
     if constexpr (on_device) *p = 40 + argc;
   }).wait();
  sycl::buffer<long> sums(8);
  sums.get_host_access()[7] = 1;
  adder<long>{}.add(q, sums, 10 * argc);
  throw label + " " + std::to_string(*p) + " " + std::to_string(sums.get_host_access()[7]);
} catch (const std::string& text) {
  std::puts(text.c_str());
}

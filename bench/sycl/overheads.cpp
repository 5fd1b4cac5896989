// What the runtime itself costs.

#include "../harness/problems.hpp"
#include "../harness/sycl_session.hpp"

/// Small kernels on an out-of-order queue, ordered only by the buffer that they share.
static void buffer_chain(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  constexpr int chain = 1000;
  sycl::queue q(s.queue.get_context(), s.queue.get_device());
  const std::vector<int> zeros(bench::small_kernel_items);
  sycl::buffer<int> counts(zeros.begin(), zeros.end());
  int calls = 0;
  const double time = s.time([&] {
    for (int link = 0; link < chain; ++link, ++calls) {
      q.submit([&](sycl::handler& h) {
        const sycl::accessor data(counts, h, sycl::read_write);
        h.parallel_for(counts.get_range(), [=](sycl::id<1> i) { ++data[i]; });
      });
    }
    q.wait();
  });
  const sycl::host_accessor result(counts, sycl::read_only);
  s.report(__func__, time / chain, std::count(result.begin(), result.end(), calls) == bench::small_kernel_items);
}

int main(int argc, char** argv) {
  bench::sycl_session s(argc, argv);
  sycl::queue& q = s.queue;

  const auto increment = [&](int* data, int n) {
    q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { ++data[i]; });
  };
  bench::launch_only(s, increment);
  bench::launch_and_wait(s, increment);
  buffer_chain(s);

  const auto allocate_and_free = [&](std::size_t bytes) {
    void* memory = sycl::malloc_device(bytes, q);
    const bool granted = memory != nullptr;
    sycl::free(memory, q);
    return granted;
  };
  bench::allocate_small(s, allocate_and_free);
  bench::allocate_large(s, allocate_and_free);

  bench::copy_in(s);
  bench::copy_out(s);
  bench::copy_within(s);
}

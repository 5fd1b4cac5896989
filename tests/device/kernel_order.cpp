// A GPU may start a kernel while the one ahead of it ends, and may get a burst of launches as one graph. None may
// notice.

#include "support/device_test.hpp"

#include <thread>
#include <vector>

namespace {

using falx::test::make_shared_vector;

/// Takes time, and no memory.
unsigned churn(unsigned seed, unsigned rounds) {
  for (unsigned i = 0; i < rounds; ++i) seed = seed * 1664525 + (seed >> 7) + i;
  return seed;
}

sycl::queue in_order_like(const sycl::queue& q) {
  return sycl::queue(q.get_context(), q.get_device(), sycl::property::queue::in_order());
}

DEVICE_TEST(kernel_order, each_kernel_of_a_chain_reads_what_the_last_one_wrote) {
  sycl::queue chain = in_order_like(q);
  for (const std::size_t count : {1, 500, 1 << 18}) {
    constexpr unsigned steps = 200;
    unsigned* from = sycl::malloc_device<unsigned>(count, chain);
    unsigned* to = sycl::malloc_device<unsigned>(count, chain);
    chain.fill(from, 0U, count);
    for (unsigned step = 0; step < steps; ++step) {
      const auto advance = [](unsigned* __restrict out, const unsigned* __restrict in) { *out = *in + 1; };
      chain.parallel_for(sycl::range(count), [=](std::size_t i) { advance(to + i, from + (count - 1 - i)); });
      if (step % 16 == 0) chain.copy(to, from, count);
      std::swap(from, to);
    }
    std::vector<unsigned> found(count);
    chain.copy(from, found.data(), count).wait();
    EXPECT_EQ(found, std::vector(count, steps));
    sycl::free(from, chain);
    sycl::free(to, chain);
  }
}

DEVICE_TEST(kernel_order, short_kernels_do_not_overtake_a_long_one_even_through_one_that_touches_nothing) {
  sycl::queue chain = in_order_like(q);
  auto result = make_shared_vector<unsigned>(q, 1);
  unsigned* value = sycl::malloc_device<unsigned>(1, chain);
  chain.memset(value, 0, sizeof *value);
  unsigned expected = 0;
  for (unsigned step = 0; step < 60; ++step) {
    const unsigned rounds = step % 5 == 0 ? 50'000 : step;
    const bool writes = step % 5 != 1;
    chain.single_task([=] {
      const unsigned term = churn(step, rounds);
      if (writes || term == 0) *value = *value * 31 + term;
    });
    if (writes || churn(step, rounds) == 0) expected = expected * 31 + churn(step, rounds);
    if (step % 20 == 15) {
      chain.parallel_for(sycl::range(100'000), [=](std::size_t i) {
        if (i == 0) *value ^= step;
      });
      expected ^= step;
    }
  }
  chain.copy(value, result.data(), 1).wait();
  EXPECT_EQ(result[0], expected);
  sycl::free(value, chain);
}

DEVICE_TEST(kernel_order, a_kernel_behind_another_also_waits_for_its_event_from_another_queue) {
  sycl::queue first = in_order_like(q);
  sycl::queue second = in_order_like(q);
  constexpr unsigned rounds = 200'000;
  auto values = make_shared_vector<unsigned>(q, 3);
  unsigned* value = values.data();
  const auto work = [=](int place, unsigned seed, unsigned length) {
    return [=] { value[place] = churn(seed, length); };
  };
  for (unsigned seed = 0; seed < 5; ++seed) {
    const sycl::event slow = first.single_task(work(0, seed, rounds));
    second.single_task(work(1, seed, rounds / 10));
    second.single_task(slow, [=] { value[2] = value[0] + value[1]; }).wait();
    EXPECT_EQ(value[2], churn(seed, rounds) + churn(seed, rounds / 10));
  }
}

DEVICE_TEST(kernel_order, a_burst_keeps_each_launchs_kernel_size_and_arguments_and_starts_without_a_wait) {
  constexpr unsigned count = 96;
  sycl::queue chain = in_order_like(q);
  unsigned* values = sycl::malloc_device<unsigned>(count, chain);
  unsigned* ended = sycl::malloc_host<unsigned>(1, chain);
  std::vector<unsigned> expected(count);
  chain.fill(values, 0U, count);
  *ended = 0;
  for (const unsigned length : {3, 7, 14, 45, 300}) {
    for (unsigned step = 0; step < length; ++step) {
      const unsigned used = count - 32 * (step % 3);
      const auto scale = [=](unsigned value) { return value * 3 + step; };
      const auto mix = [=](unsigned value) { return (value ^ length) + (value >> 5); };
      if (step % 5 < 3)
        chain.parallel_for(used, [=](std::size_t i) { values[i] = scale(values[i]); });
      else
        chain.parallel_for(used, [=](std::size_t i) { values[i] = mix(values[i]); });
      for (unsigned i = 0; i < used; ++i) expected[i] = step % 5 < 3 ? scale(expected[i]) : mix(expected[i]);
    }
    // Only NVIDIA's back end collects launches, and not every driver starts a kernel before a wait.
    if (q.get_backend() != sycl::backend::ext_oneapi_cuda) continue;
    chain.single_task([=] { *ended = length; });
    while (__atomic_load_n(ended, __ATOMIC_ACQUIRE) != length) std::this_thread::yield();
  }
  std::vector<unsigned> found(count);
  chain.copy(values, found.data(), count).wait_and_throw();
  EXPECT_EQ(found, expected);
  sycl::free(values, chain);
  sycl::free(ended, chain);
}

} // namespace

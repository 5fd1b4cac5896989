// Compute-bound work, as a SYCL kernel or, where built with -fopenmp, as a parallel loop. It is timed on one core and
// on all, and prints its best time in seconds.

#ifndef _OPENMP
#include <sycl/sycl.hpp>
#endif

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

constexpr int items = 1 << 20;

static unsigned churn(unsigned x) {
  for (int round = 0; round < 256; ++round) x = (x ^ x >> 15) * 0x85ebca6b + round;
  return x;
}

int main() {
#ifdef _OPENMP
  std::vector<unsigned> storage(items);
  unsigned* out = storage.data();
  const auto run = [=] {
#pragma omp parallel for simd
    for (int i = 0; i < items; ++i) out[i] = churn(i);
  };
#else
  sycl::queue q;
  unsigned* out = sycl::malloc_shared<unsigned>(items, q);
  const auto run = [&] { q.parallel_for(sycl::range<1>(items), [=](sycl::id<1> i) { out[i] = churn(i[0]); }).wait(); };
#endif

  double best = 1e9, spent = 0;
  for (int runs = 0; runs < 3 || spent < 0.3; ++runs) {
    const auto start = std::chrono::steady_clock::now();
    run();
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    best = std::min(best, seconds);
    spent += seconds;
  }
  for (int i = 0; i < items; i += 997)
    if (out[i] != churn(i)) return 1;
  std::printf("%g\n", best);
}

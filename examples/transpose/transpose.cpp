// Transposes a square matrix in three ways, and times and checks each. docs/tutorial.md explains them.
// Usage: transpose [SIZE]

#include <sycl/sycl.hpp>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

constexpr size_t tile = 32;

void copy(sycl::queue& q, const unsigned* in, unsigned* out, size_t n) {
  q.parallel_for(sycl::range(n * n), [=](size_t i) { out[i] = in[i]; });
}

void naive(sycl::queue& q, const unsigned* in, unsigned* out, size_t n) {
  q.parallel_for(sycl::range(n, n), [=](sycl::id<2> i) { out[i[1] * n + i[0]] = in[i[0] * n + i[1]]; });
}

// Each work-group has Rows x 32 work-items, and moves one 32 x 32 tile through local memory.
template <size_t Rows> void tiled(sycl::queue& q, const unsigned* in, unsigned* out, size_t n) {
  const size_t tiles = (n + tile - 1) / tile;
  const sycl::nd_range<2> shape({tiles * Rows, tiles * tile}, {Rows, tile});
  q.submit([&](sycl::handler& cgh) {
    const sycl::local_accessor<unsigned, 2> local({tile, tile + 1}, cgh);
    cgh.parallel_for(shape, [=](sycl::nd_item<2> item) {
      const size_t top = item.get_group(0) * tile, left = item.get_group(1) * tile;
      const size_t x = item.get_local_id(1);
      for (size_t step = 0; step < tile; step += Rows) {
        const size_t y = item.get_local_id(0) + step;
        if (top + y < n && left + x < n) local[y][x] = in[(top + y) * n + left + x];
      }
      sycl::group_barrier(item.get_group());
      for (size_t step = 0; step < tile; step += Rows) {
        const size_t y = item.get_local_id(0) + step;
        if (left + y < n && top + x < n) out[(left + y) * n + top + x] = local[x][y];
      }
    });
  });
}

// Returns the seconds that one launch takes.
template <typename Launch> double measure(sycl::queue& q, Launch launch) {
  constexpr int repeats = 20;
  launch(); // The first launch is not timed, because a GPU's driver compiles the kernel then.
  q.wait();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i) launch();
  q.wait();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
}

int main(int argc, char** argv) {
  const size_t n = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 8192;
  if (n < 1 || n > 65535) {
    std::fprintf(stderr, "transpose: the size must be a number from 1 to 65535\n");
    return 2;
  }
  sycl::queue q{sycl::property::queue::in_order()};
  std::printf("%zu x %zu on %s\n", n, n, q.get_device().get_info<sycl::info::device::name>().c_str());

  unsigned* in = sycl::malloc_device<unsigned>(n * n, q);
  unsigned* out = sycl::malloc_device<unsigned>(n * n, q);
  if (in == nullptr || out == nullptr) {
    std::fprintf(stderr, "transpose: the device has too little memory for that size\n");
    return 2;
  }
  // Each element holds its own index, so a misplaced one is always noticed.
  std::vector<unsigned> host(n * n);
  std::iota(host.begin(), host.end(), 0U);
  q.copy(host.data(), in, n * n).wait();

  bool all_right = true;
  const auto report = [&](const char* name, auto version, bool transposes) {
    q.fill(out, ~0U, n * n);
    const double seconds = measure(q, [&] { version(q, in, out, n); });
    q.copy(out, host.data(), n * n).wait();
    bool right = true;
    for (size_t y = 0; y < n; ++y)
      for (size_t x = 0; x < n; ++x) right &= host[y * n + x] == (transposes ? x * n + y : y * n + x);
    const double bytes = 2.0 * sizeof(unsigned) * n * n;
    std::printf("%-10s %8.3f ms %7.0f GB/s  %s\n", name, seconds * 1e3, bytes / seconds / 1e9,
                right ? "correct" : "WRONG");
    all_right &= right;
  };
  report("copy", copy, false);
  report("naive", naive, true);
  report("tiled<32>", tiled<32>, true);
  report("tiled<8>", tiled<8>, true);
  report("tiled<4>", tiled<4>, true);

  sycl::free(in, q);
  sycl::free(out, q);
  return all_right ? 0 : 1;
}

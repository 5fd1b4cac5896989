// CUDA versions of the measurements in sycl/overheads.cpp.

#include "../harness/cuda_session.cuh"
#include "../harness/problems.hpp"

__global__ void increment_each(int* data) { ++data[blockIdx.x * blockDim.x + threadIdx.x]; }

/// CUDA has no buffers to order the launches, so this version puts them all in one stream.
static void buffer_chain(bench::cuda_session& s, bench::increment run) {
  if (!s.wants(__func__)) return;
  constexpr int chain = 1000, n = bench::small_kernel_items;
  int* counts = s.upload(std::vector<int>(n));
  int calls = 0;
  const double time = s.time([&] {
    for (int link = 0; link < chain; ++link, ++calls) run(counts, n);
    s.wait();
  });
  s.report(__func__, time / chain, s.download(counts, n) == std::vector<int>(n, calls));
}

int main(int argc, char** argv) {
  bench::cuda_session s(argc, argv);

  const auto increment = [&](int* data, int n) {
    increment_each<<<n / bench::group, bench::group, 0, s.stream>>>(data);
  };
  bench::launch_only(s, increment);
  bench::launch_and_wait(s, increment);
  buffer_chain(s, increment);

  const auto allocate_and_free = [](std::size_t bytes) {
    void* memory = nullptr;
    return cudaMalloc(&memory, bytes) == cudaSuccess && cudaFree(memory) == cudaSuccess;
  };
  bench::allocate_small(s, allocate_and_free);
  bench::allocate_large(s, allocate_and_free);

  bench::copy_in(s);
  bench::copy_out(s);
  bench::copy_within(s);
}

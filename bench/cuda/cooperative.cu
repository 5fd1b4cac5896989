// CUDA versions of the kernels in sycl/cooperative.cpp. They use CUB in place of SYCL's group algorithms.

#include "../harness/cuda_session.cuh"
#include "../harness/problems.hpp"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

using bench::group;
using bench::tile;

__global__ void tree_sum(int* out, const int* in) {
  __shared__ int sums[group];
  const int i = threadIdx.x;
  sums[i] = in[blockIdx.x * blockDim.x + i];
  for (int half = group / 2; half > 0; half /= 2) {
    __syncthreads();
    if (i < half) sums[i] += sums[i + half];
  }
  if (i == 0) out[blockIdx.x] = sums[0];
}

__global__ void tiled_product(float* out, const float* a, const float* b, int n) {
  __shared__ float left[tile][tile], right[tile][tile];
  const int y = threadIdx.y, x = threadIdx.x, row = blockIdx.y * blockDim.y + y, column = blockIdx.x * blockDim.x + x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

__global__ void bitonic_sort(int* out, const int* in) {
  __shared__ int keys[group];
  const int i = threadIdx.x;
  keys[i] = in[blockIdx.x * blockDim.x + i];
  __syncthreads();
  for (int run = 2; run <= group; run *= 2) {
    for (int step = run / 2; step > 0; step /= 2) {
      const int partner = i ^ step;
      if (partner > i) {
        const int own = keys[i], other = keys[partner];
        if ((own > other) == ((i & run) == 0)) {
          keys[i] = other;
          keys[partner] = own;
        }
      }
      __syncthreads();
    }
  }
  out[blockIdx.x * blockDim.x + i] = keys[i];
}

__global__ void local_histogram(int* out, const int* in) {
  __shared__ int bins[group];
  const int i = threadIdx.x, first = blockIdx.x * group * bench::histogram_items;
  bins[i] = 0;
  __syncthreads();
  for (int k = 0; k < bench::histogram_items; ++k) atomicAdd(&bins[in[first + k * group + i]], 1);
  __syncthreads();
  atomicAdd(&out[i], bins[i]);
}

__global__ void global_histogram(int* out, const int* in) {
  atomicAdd(&out[in[blockIdx.x * blockDim.x + threadIdx.x]], 1);
}

__global__ void dot_product(double* out, const double* a, const double* b, int n) {
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
  sum = cub::BlockReduce<double, group>().Sum(sum);
  if (threadIdx.x == 0) atomicAdd(out, sum);
}

__global__ void sub_group_shuffle(int* out, const int* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = in[i];
  for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor_sync(~0U, sum, mask);
  out[i] = sum;
}

__global__ void group_scan(int* out, const int* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int before = 0;
  cub::BlockScan<int, group, cub::BLOCK_SCAN_WARP_SCANS>().ExclusiveSum(in[i], before);
  out[i] = before;
}

__global__ void softmax(float* out, const float* in) {
  __shared__ float largest, total;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float value = in[i];
  const float maximum = cub::BlockReduce<float, group>().Reduce(value, [](float a, float b) { return fmaxf(a, b); });
  if (threadIdx.x == 0) largest = maximum;
  __syncthreads();
  const float weight = expf(value - largest);
  const float sum = cub::BlockReduce<float, group>().Sum(weight);
  if (threadIdx.x == 0) total = sum;
  __syncthreads();
  out[i] = weight / total;
}

int main(int argc, char** argv) {
  bench::cuda_session s(argc, argv);
  const auto by_groups = [&](auto kernel) {
    return [&s, kernel](auto* out, const auto* in, int n) { kernel<<<n / group, group, 0, s.stream>>>(out, in); };
  };

  bench::tree_sum(s, by_groups(tree_sum));
  bench::tiled_product(s, [&](float* out, const float* a, const float* b, int n) {
    tiled_product<<<dim3(n / tile, n / tile), dim3(tile, tile), 0, s.stream>>>(out, a, b, n);
  });
  bench::bitonic_sort(s, by_groups(bitonic_sort));
  bench::local_histogram(s, [&](int* out, const int* in, int n) {
    cudaMemsetAsync(out, 0, group * sizeof(int), s.stream);
    local_histogram<<<n / group / bench::histogram_items, group, 0, s.stream>>>(out, in);
  });
  bench::global_histogram(s, [&](int* out, const int* in, int n) {
    cudaMemsetAsync(out, 0, bench::global_bins * sizeof(int), s.stream);
    global_histogram<<<n / group, group, 0, s.stream>>>(out, in);
  });
  bench::dot_product(s, [&](double* out, const double* a, const double* b, int n) {
    cudaMemsetAsync(out, 0, sizeof(double), s.stream);
    dot_product<<<8 * s.properties.multiProcessorCount, group, 0, s.stream>>>(out, a, b, n);
  });
  bench::sub_group_shuffle(s, by_groups(sub_group_shuffle));
  bench::group_scan(s, by_groups(group_scan));
  bench::softmax(s, by_groups(softmax));
}

// CUDA versions of the kernels in sycl/memory.cpp.

#include "../harness/cuda_session.cuh"
#include "../harness/problems.hpp"

using bench::group;
using bench::tile;

__global__ void triad(float* out, const float* a, const float* b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = a[i] + 3 * b[i];
}

__global__ void stencil_2d(float* out, const float* in, int n) {
  const int y = blockIdx.y, x = blockIdx.x * blockDim.x + threadIdx.x, i = y * n + x;
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
    out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  else
    out[i] = in[i];
}

__global__ void stencil_3d(float* out, const float* in, int n) {
  const int z = blockIdx.z * blockDim.z + threadIdx.z, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int x = blockIdx.x * blockDim.x + threadIdx.x, plane = n * n, i = z * plane + y * n + x;
  float sum = 0;
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1)
    sum = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - plane] + in[i + plane] - 6 * in[i];
  out[i] = sum;
}

__global__ void transpose(float* out, const float* in, int n) {
  __shared__ float block[tile][tile + 1];
  const int y = threadIdx.y, x = threadIdx.x, top = blockIdx.y * tile, left = blockIdx.x * tile;
  block[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  out[(left + y) * n + top + x] = block[x][y];
}

__global__ void gather(float* out, const float* table, const int* index) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = table[index[i]];
}

__global__ void sparse_product(float* out, const int* starts, const int* columns, const float* values, const float* x) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
  out[row] = sum;
}

__global__ void vectors(float4* out, const float4* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 v = in[i];
  const float dot = v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  out[i] = {v.x * v.w + dot, v.y * v.z + dot, v.z * v.y + dot, v.w * v.x + dot};
}

int main(int argc, char** argv) {
  bench::cuda_session s(argc, argv);
  bench::triad(s, [&](float* out, const float* a, const float* b, int n) {
    triad<<<n / group, group, 0, s.stream>>>(out, a, b);
  });
  bench::stencil_2d(s, [&](float* out, const float* in, int n) {
    stencil_2d<<<dim3(n / group, n), group, 0, s.stream>>>(out, in, n);
  });
  bench::stencil_3d(s, [&](float* out, const float* in, int n) {
    stencil_3d<<<dim3(n / 32, n / 4, n / 2), dim3(32, 4, 2), 0, s.stream>>>(out, in, n);
  });
  bench::transpose(s, [&](float* out, const float* in, int n) {
    transpose<<<dim3(n / tile, n / tile), dim3(tile, tile), 0, s.stream>>>(out, in, n);
  });
  bench::gather(s, [&](float* out, const float* table, const int* index, int n) {
    gather<<<n / group, group, 0, s.stream>>>(out, table, index);
  });
  bench::sparse_product(
      s, [&](float* out, const int* starts, const int* columns, const float* values, const float* x, int n) {
        sparse_product<<<n / group, group, 0, s.stream>>>(out, starts, columns, values, x);
      });
  bench::vectors(s, [&](float* out, const float* in, int n) {
    vectors<<<n / group, group, 0, s.stream>>>(reinterpret_cast<float4*>(out), reinterpret_cast<const float4*>(in));
  });
}

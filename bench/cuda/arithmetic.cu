// CUDA versions of the kernels in sycl/arithmetic.cpp.

#include "../harness/cuda_session.cuh"
#include "../harness/problems.hpp"

using bench::group;

__global__ void n_body(float4* out, const float4* bodies, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 self = bodies[i];
  float ax = 0, ay = 0, az = 0;
  for (int j = 0; j < n; ++j) {
    const float4 other = bodies[j];
    const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + bench::softening);
    const float pull = other.w * inverse * inverse * inverse;
    ax += dx * pull;
    ay += dy * pull;
    az += dz * pull;
  }
  out[i] = {ax, ay, az, 0};
}

__global__ void mandelbrot(int* out, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  const float cx = -2 + 3.0F * column / n, cy = -1.5F + 3.0F * row / n;
  int steps = 0;
  for (float x = 0, y = 0; steps < bench::mandelbrot_limit && x * x + y * y <= 4; ++steps) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  out[row * n + column] = steps;
}

__global__ void black_scholes(float* out, const float* price, const float* years) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const auto normal = [](float d) { return 0.5F + 0.5F * erff(d * 0.70710678F); };
  const float spread = bench::volatility * sqrtf(years[i]);
  const float d = (logf(price[i] / bench::strike) + bench::interest * years[i]) / spread + 0.5F * spread;
  out[i] = price[i] * normal(d) - bench::strike * expf(-bench::interest * years[i]) * normal(d - spread);
}

__global__ void trigonometry(float* out, const float* x) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = sinf(x[i]) * cosf(2 * x[i]) + powf(x[i], 1.5F);
}

__global__ void matrix_product(float* out, const float* a, const float* b, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  out[row * n + column] = sum;
}

__global__ void integer_hash(unsigned* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = i;
  for (int round = 0; round < bench::hash_rounds; ++round) x = (x ^ x >> 15) * bench::hash_factor + round;
  out[i] = x;
}

__global__ void convolution(float* out, const float* image, const float* filter, int n) {
  constexpr int radius = bench::filter_radius;
  const int y = blockIdx.y * blockDim.y + threadIdx.y, x = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    for (int dx = -radius; dx <= radius; ++dx)
      sum += filter[(dy + radius) * (2 * radius + 1) + dx + radius] *
             image[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
  out[y * n + x] = sum;
}

__global__ void search(int* out, const int* table, int length, const int* keys) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, key = keys[i];
  int low = 0;
  for (int high = length; low < high;) {
    const int middle = (low + high) / 2;
    if (table[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  out[i] = low;
}

int main(int argc, char** argv) {
  bench::cuda_session s(argc, argv);
  const dim3 block(32, 8);
  const auto square = [&](int n) { return dim3(n / block.x, n / block.y); };

  bench::n_body(s, [&](float* out, const float* in, int n) {
    n_body<<<n / group, group, 0, s.stream>>>(reinterpret_cast<float4*>(out), reinterpret_cast<const float4*>(in), n);
  });
  bench::mandelbrot(s, [&](int* out, int n) { mandelbrot<<<square(n), block, 0, s.stream>>>(out, n); });
  bench::black_scholes(s, [&](float* out, const float* price, const float* years, int n) {
    black_scholes<<<n / group, group, 0, s.stream>>>(out, price, years);
  });
  bench::trigonometry(
      s, [&](float* out, const float* x, int n) { trigonometry<<<n / group, group, 0, s.stream>>>(out, x); });
  bench::matrix_product(s, [&](float* out, const float* a, const float* b, int n) {
    matrix_product<<<square(n), block, 0, s.stream>>>(out, a, b, n);
  });
  bench::integer_hash(s, [&](unsigned* out, int n) { integer_hash<<<n / group, group, 0, s.stream>>>(out); });
  bench::convolution(s, [&](float* out, const float* image, const float* filter, int n) {
    convolution<<<square(n), block, 0, s.stream>>>(out, image, filter, n);
  });
  bench::binary_search(s, [&](int* out, const int* table, int length, const int* keys, int n) {
    search<<<n / group, group, 0, s.stream>>>(out, table, length, keys);
  });
}

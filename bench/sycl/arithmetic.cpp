// Kernels bound by arithmetic. harness/problems.hpp says what each computes.

#include "../harness/problems.hpp"
#include "../harness/sycl_session.hpp"

int main(int argc, char** argv) {
  bench::sycl_session s(argc, argv);
  sycl::queue& q = s.queue;

  bench::n_body(s, [&](float* out, const float* in, int n) {
    const auto* bodies = reinterpret_cast<const sycl::float4*>(in);
    q.parallel_for<class n_body>(sycl::nd_range<1>(n, bench::group), [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0);
      const sycl::float4 self = bodies[i];
      float ax = 0, ay = 0, az = 0;
      for (int j = 0; j < n; ++j) {
        const sycl::float4 other = bodies[j];
        const float dx = other.x() - self.x(), dy = other.y() - self.y(), dz = other.z() - self.z();
        const float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + bench::softening);
        const float pull = other.w() * inverse * inverse * inverse;
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      reinterpret_cast<sycl::float4*>(out)[i] = sycl::float4(ax, ay, az, 0.0F);
    });
  });

  bench::mandelbrot(s, [&](int* out, int n) {
    q.parallel_for<class mandelbrot>(sycl::range<2>(n, n), [=](sycl::id<2> at) {
      const int row = at[0], column = at[1];
      const float cx = -2 + 3.0F * column / n, cy = -1.5F + 3.0F * row / n;
      int steps = 0;
      for (float x = 0, y = 0; steps < bench::mandelbrot_limit && x * x + y * y <= 4; ++steps) {
        const float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
      }
      out[row * n + column] = steps;
    });
  });

  bench::black_scholes(s, [&](float* out, const float* price, const float* years, int n) {
    q.parallel_for<class black_scholes>(sycl::range<1>(n), [=](sycl::id<1> i) {
      const auto normal = [](float d) { return 0.5F + 0.5F * sycl::erf(d * 0.70710678F); };
      const float spread = bench::volatility * sycl::sqrt(years[i]);
      const float d = (sycl::log(price[i] / bench::strike) + bench::interest * years[i]) / spread + 0.5F * spread;
      out[i] = price[i] * normal(d) - bench::strike * sycl::exp(-bench::interest * years[i]) * normal(d - spread);
    });
  });

  bench::trigonometry(s, [&](float* out, const float* x, int n) {
    q.parallel_for<class trigonometry>(sycl::range<1>(n), [=](sycl::id<1> i) {
      out[i] = sycl::sin(x[i]) * sycl::cos(2 * x[i]) + sycl::pow(x[i], 1.5F);
    });
  });

  bench::matrix_product(s, [&](float* out, const float* a, const float* b, int n) {
    q.parallel_for<class matrix_product>(sycl::range<2>(n, n), [=](sycl::id<2> at) {
      const int row = at[0], column = at[1];
      float sum = 0;
      for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
      out[row * n + column] = sum;
    });
  });

  bench::integer_hash(s, [&](unsigned* out, int n) {
    q.parallel_for<class integer_hash>(sycl::range<1>(n), [=](sycl::id<1> i) {
      unsigned x = i[0];
      for (int round = 0; round < bench::hash_rounds; ++round) x = (x ^ x >> 15) * bench::hash_factor + round;
      out[i] = x;
    });
  });

  bench::convolution(s, [&](float* out, const float* image, const float* filter, int n) {
    const sycl::nd_range<2> pixels(sycl::range<2>(n, n), {8, 32});
    q.parallel_for<class convolution>(pixels, [=](sycl::nd_item<2> item) {
      constexpr int radius = bench::filter_radius;
      const int y = item.get_global_id(0), x = item.get_global_id(1);
      float sum = 0;
      for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx)
          sum += filter[(dy + radius) * (2 * radius + 1) + dx + radius] *
                 image[sycl::clamp(y + dy, 0, n - 1) * n + sycl::clamp(x + dx, 0, n - 1)];
      out[y * n + x] = sum;
    });
  });

  bench::binary_search(s, [&](int* out, const int* table, int length, const int* keys, int n) {
    q.parallel_for<class binary_search>(sycl::range<1>(n), [=](sycl::id<1> i) {
      const int key = keys[i];
      int low = 0;
      for (int high = length; low < high;) {
        const int middle = (low + high) / 2;
        if (table[middle] < key)
          low = middle + 1;
        else
          high = middle;
      }
      out[i] = low;
    });
  });
}

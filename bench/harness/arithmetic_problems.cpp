#include "checking.hpp"
#include "problems.hpp"

#include <algorithm>

namespace bench {
namespace {

void product(session& s, const char* name, launch<float*, const float*, const float*, int> run) {
  if (!s.wants(name)) return;
  const int n = s.size(384, 2048), cells = n * n;
  const auto a = random_values<float>(cells, -1, 1), b = random_values<float>(cells, -1, 1, 2);
  float *out = s.array<float>(cells), *device_a = s.upload(a), *device_b = s.upload(b);
  const double time = s.time([&] { run(out, device_a, device_b, n); });
  const auto expected = [&](int i) {
    return sum_over(0, n, [&](int k) { return a[i / n * n + k] * b[k * n + i % n]; });
  };
  s.report(name, time, matches(s.download(out, cells), expected, 1e-3));
}

} // namespace

void matrix_product(session& s, launch<float*, const float*, const float*, int> run) { product(s, __func__, run); }
void tiled_product(session& s, launch<float*, const float*, const float*, int> run) { product(s, __func__, run); }

void n_body(session& s, launch<float*, const float*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(3072, 65536), floats = 4 * n;
  const auto bodies = random_values<float>(floats, 0, 1);
  float *out = s.array<float>(floats), *device_bodies = s.upload(bodies);
  const double time = s.time([&] { run(out, device_bodies, n); });
  const auto expected = [&](int i) {
    return i % 4 == 3 ? 0 : sum_over(0, n, [&](int other) {
      const auto apart = [&](int axis) { return bodies[4 * other + axis] - bodies[i / 4 * 4 + axis]; };
      const double squared = softening + sum_over(0, 3, [&](int axis) { return apart(axis) * apart(axis); });
      return apart(i % 4) * bodies[4 * other + 3] / (squared * std::sqrt(squared));
    });
  };
  s.report(__func__, time, matches(s.download(out, floats), expected, 5e-3, 100));
}

void mandelbrot(session& s, launch<int*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(768, 4096), cells = n * n;
  int* out = s.array<int>(cells);
  const double time = s.time([&] { run(out, n); });
  const auto expected = [&](int i) {
    const int row = i / n;
    const double cx = -2 + 3.0 * (i % n) / n, cy = -1.5 + 3.0 * row / n;
    int steps = 0;
    for (double x = 0, y = 0; steps < mandelbrot_limit && x * x + y * y <= 4; ++steps) {
      const double next = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = next;
    }
    return steps;
  };
  // Allow a few mismatches, because rounding changes the count for points on the edge of the set.
  s.report(__func__, time, matches(s.download(out, cells), expected, 0, 2000, 20));
}

void black_scholes(session& s, launch<float*, const float*, const float*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 20, 1 << 25);
  const auto price = random_values<float>(n, 0.5, 2), years = random_values<float>(n, 0.25, 10, 2);
  float *out = s.array<float>(n), *device_price = s.upload(price), *device_years = s.upload(years);
  const double time = s.time([&] { run(out, device_price, device_years, n); });
  const auto expected = [&](int i) {
    const auto normal = [](double d) { return std::erfc(-d / std::sqrt(2)) / 2; };
    const double spread = volatility * std::sqrt(years[i]);
    const double d = (std::log(price[i] / strike) + interest * years[i]) / spread + spread / 2;
    return price[i] * normal(d) - strike * std::exp(-interest * years[i]) * normal(d - spread);
  };
  s.report(__func__, time, matches(s.download(out, n), expected, 1e-5));
}

void trigonometry(session& s, launch<float*, const float*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 20, 1 << 25);
  const auto x = random_values<float>(n, 0, 10);
  float *out = s.array<float>(n), *device_x = s.upload(x);
  const double time = s.time([&] { run(out, device_x, n); });
  const auto expected = [&](int i) { return std::sin(x[i]) * std::cos(2.0 * x[i]) + std::pow(x[i], 1.5); };
  s.report(__func__, time, matches(s.download(out, n), expected, 1e-5));
}

void integer_hash(session& s, launch<unsigned*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 19, 1 << 25);
  auto* out = s.array<unsigned>(n);
  const double time = s.time([&] { run(out, n); });
  const auto expected = [](unsigned x) {
    for (int round = 0; round < hash_rounds; ++round) x = (x ^ x >> 15) * hash_factor + round;
    return x;
  };
  s.report(__func__, time, matches(s.download(out, n), expected));
}

void convolution(session& s, launch<float*, const float*, const float*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(512, 4096), cells = n * n, side = 2 * filter_radius + 1, taps = side * side;
  const auto image = random_values<float>(cells, 0, 1), filter = random_values<float>(taps, 0, 1, 2);
  float *out = s.array<float>(cells), *device_image = s.upload(image), *device_filter = s.upload(filter);
  const double time = s.time([&] { run(out, device_image, device_filter, n); });
  const auto expected = [&](int i) {
    const auto at = [&](int centre, int tap) { return std::clamp(centre + tap - filter_radius, 0, n - 1); };
    return sum_over(0, taps, [&](int k) { return filter[k] * image[at(i / n, k / side) * n + at(i % n, k % side)]; });
  };
  s.report(__func__, time, matches(s.download(out, cells), expected, 1e-5));
}

void binary_search(session& s, launch<int*, const int*, int, const int*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 18, 1 << 24), length = 50'000;
  auto table = random_values<int>(length, 0, 1e7);
  std::sort(table.begin(), table.end());
  const auto keys = random_values<int>(n, 0, 1e7, 2);
  int *out = s.array<int>(n), *device_table = s.upload(table), *device_keys = s.upload(keys);
  const double time = s.time([&] { run(out, device_table, length, device_keys, n); });
  const auto expected = [&](int i) { return std::lower_bound(table.begin(), table.end(), keys[i]) - table.begin(); };
  s.report(__func__, time, matches(s.download(out, n), expected));
}

} // namespace bench

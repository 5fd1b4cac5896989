#include "checking.hpp"
#include "problems.hpp"

#include <numeric>

namespace bench {

void triad(session& s, launch<float*, const float*, const float*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 22, 1 << 26);
  const auto a = random_values<float>(n, 0, 1), b = random_values<float>(n, 0, 1, 2);
  float *out = s.array<float>(n), *device_a = s.upload(a), *device_b = s.upload(b);
  const double time = s.time([&] { run(out, device_a, device_b, n); });
  s.report(__func__, time, matches(s.download(out, n), [&](int i) { return a[i] + 3 * b[i]; }, 1e-6));
}

void stencil_2d(session& s, launch<float*, const float*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1536, 8192), cells = n * n;
  const auto in = random_values<float>(cells, 0, 1);
  float *out = s.array<float>(cells), *device_in = s.upload(in);
  const double time = s.time([&] { run(out, device_in, n); });
  const auto expected = [&](int i) {
    const auto inside = [&](int k) { return k > 0 && k < n - 1; };
    return inside(i / n) && inside(i % n) ? (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]) / 5 : in[i];
  };
  s.report(__func__, time, matches(s.download(out, cells), expected, 1e-6));
}

void stencil_3d(session& s, launch<float*, const float*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(128, 384), plane = n * n, cells = n * plane;
  const auto in = random_values<float>(cells, 0, 1);
  float *out = s.array<float>(cells), *device_in = s.upload(in);
  const double time = s.time([&] { run(out, device_in, n); });
  const auto expected = [&](int i) {
    const auto inside = [&](int k) { return k % n > 0 && k % n < n - 1; };
    if (!inside(i) || !inside(i / n) || !inside(i / plane)) return 0.0F;
    return in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - plane] + in[i + plane] - 6 * in[i];
  };
  s.report(__func__, time, matches(s.download(out, cells), expected, 1e-5));
}

void transpose(session& s, launch<float*, const float*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1200, 8192), cells = n * n;
  const auto in = random_values<float>(cells, 0, 1);
  float *out = s.array<float>(cells), *device_in = s.upload(in);
  const double time = s.time([&] { run(out, device_in, n); });
  s.report(__func__, time, matches(s.download(out, cells), [&](int i) { return in[i % n * n + i / n]; }));
}

void gather(session& s, launch<float*, const float*, const int*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 21, 1 << 25), entries = n / 16;
  const auto table = random_values<float>(entries, 0, 1);
  const auto index = random_values<int>(n, 0, entries, 2);
  float *out = s.array<float>(n), *device_table = s.upload(table);
  const int* device_index = s.upload(index);
  const double time = s.time([&] { run(out, device_table, device_index, n); });
  s.report(__func__, time, matches(s.download(out, n), [&](int i) { return table[index[i]]; }));
}

void sparse_product(session& s, launch<float*, const int*, const int*, const float*, const float*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 16, 1 << 21);
  auto starts = random_values<int>(n + 1, 1, 32);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  const auto columns = random_values<int>(starts.back(), 0, n, 2);
  const auto values = random_values<float>(starts.back(), 0, 1, 3), x = random_values<float>(n, 0, 1, 4);
  float *out = s.array<float>(n), *device_values = s.upload(values), *device_x = s.upload(x);
  const int *device_starts = s.upload(starts), *device_columns = s.upload(columns);
  const double time = s.time([&] { run(out, device_starts, device_columns, device_values, device_x, n); });
  const auto expected = [&](int row) {
    return sum_over(starts[row], starts[row + 1], [&](int k) { return values[k] * x[columns[k]]; });
  };
  s.report(__func__, time, matches(s.download(out, n), expected, 1e-5));
}

void vectors(session& s, launch<float*, const float*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 19, 1 << 24), floats = 4 * n;
  const auto in = random_values<float>(floats, 0, 1);
  float *out = s.array<float>(floats), *device_in = s.upload(in);
  const double time = s.time([&] { run(out, device_in, n); });
  const auto expected = [&](int i) {
    return in[i] * in[i ^ 3] + sum_over(0, 4, [&](int k) { return in[i ^ k] * in[i ^ k]; });
  };
  s.report(__func__, time, matches(s.download(out, floats), expected, 1e-5));
}

} // namespace bench

#include "checking.hpp"
#include "problems.hpp"

#include <algorithm>

namespace bench {
namespace {

/// Times a kernel that turns n integers into `outputs` integers, and checks that output i is `expected(inputs, i)`.
template <typename Reference>
void on_integers(session& s, const char* name, launch<int*, const int*, int> run, int n, int outputs,
                 Reference expected) {
  if (!s.wants(name)) return;
  const auto in = random_values<int>(n, 0, 1000);
  int *out = s.array<int>(outputs), *device_in = s.upload(in);
  const double time = s.time([&] { run(out, device_in, n); });
  s.report(name, time, matches(s.download(out, outputs), [&](int i) { return expected(in, i); }));
}

double sum_of(const std::vector<int>& values, int first, int last) {
  return sum_over(first, last, [&](int k) { return values[k]; });
}

void histogram(session& s, const char* name, launch<int*, const int*, int> run, int n, int bins) {
  if (!s.wants(name)) return;
  const auto in = random_values<int>(n, 0, bins);
  int *out = s.array<int>(bins), *device_in = s.upload(in);
  const double time = s.time([&] { run(out, device_in, n); });
  std::vector<int> counts(bins);
  for (const int value : in) ++counts[value];
  s.report(name, time, s.download(out, bins) == counts);
}

} // namespace

void dot_product(session& s, launch<double*, const double*, const double*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 21, 1 << 26);
  const auto a = random_values<double>(n, 0, 1), b = random_values<double>(n, 0, 1, 2);
  double *out = s.array<double>(1), *device_a = s.upload(a), *device_b = s.upload(b);
  const double time = s.time([&] { run(out, device_a, device_b, n); });
  const double expected = sum_over(0, n, [&](int i) { return a[i] * b[i]; });
  s.report(__func__, time, std::abs(s.download(out, 1)[0] / expected - 1) < 1e-10);
}

void tree_sum(session& s, launch<int*, const int*, int> run) {
  const int n = s.size(1 << 21, 1 << 26);
  on_integers(s, __func__, run, n, n / group, [](auto& in, int i) { return sum_of(in, i * group, (i + 1) * group); });
}

void bitonic_sort(session& s, launch<int*, const int*, int> run) {
  const int n = s.size(1 << 17, 1 << 24);
  on_integers(s, __func__, run, n, n, [](auto& in, int i) {
    std::vector<int> block(&in[i - i % group], &in[i - i % group] + group);
    std::nth_element(block.begin(), block.begin() + i % group, block.end());
    return block[i % group];
  });
}

void local_histogram(session& s, launch<int*, const int*, int> run) {
  histogram(s, __func__, run, s.size(1 << 20, 1 << 26), group);
}

void global_histogram(session& s, launch<int*, const int*, int> run) {
  histogram(s, __func__, run, s.size(1 << 18, 1 << 24), global_bins);
}

void sub_group_shuffle(session& s, launch<int*, const int*, int> run) {
  const int n = s.size(1 << 20, 1 << 26);
  on_integers(s, __func__, run, n, n, [](auto& in, int i) { return sum_of(in, i - i % 32, i - i % 32 + 32); });
}

void group_scan(session& s, launch<int*, const int*, int> run) {
  const int n = s.size(1 << 20, 1 << 26);
  on_integers(s, __func__, run, n, n, [](auto& in, int i) { return sum_of(in, i - i % group, i); });
}

void softmax(session& s, launch<float*, const float*, int> run) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 20, 1 << 25);
  const auto in = random_values<float>(n, -2, 2);
  float *out = s.array<float>(n), *device_in = s.upload(in);
  const double time = s.time([&] { run(out, device_in, n); });
  const auto expected = [&](int i) {
    return 1 / sum_over(0, group, [&](int k) { return std::exp(in[i - i % group + k] - in[i]); });
  };
  s.report(__func__, time, matches(s.download(out, n), expected, 1e-6));
}

} // namespace bench

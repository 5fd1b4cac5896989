// What Falx gains by compiling a kernel's arguments in, and what it loses when they never stay the same.

#include "../harness/sycl_session.hpp"

#include <algorithm>
#include <numeric>

namespace {

/// The time of `first` divided by that of `second`. They take turns, because the time of a launch drifts.
double time_ratio(bench::sycl_session& s, const std::function<void()>& first, const std::function<void()>& second) {
  std::vector<double> ratios;
  for (int round = 0; round < 15; ++round) ratios.push_back(s.time(first) / s.time(second));
  std::ranges::sort(ratios);
  return ratios[ratios.size() / 2];
}

/// Both kernels are as short as can be, and get new arguments at every launch. Only the first uses them in ways that
/// make Falx watch them.
void changing_arguments(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  constexpr unsigned items = 256;
  unsigned* results = s.array<unsigned>(2 * items);
  unsigned watched = 0;
  unsigned plain = 0;
  const double ratio = time_ratio(
      s,
      [&] {
        ++watched;
        s.queue.parallel_for(items, [=, a = watched, b = watched * 3, c = ~watched](std::size_t i) {
          results[i] = (a > 5 ? b : i) + (c % 2 == 0 ? i : a);
        });
      },
      [&] {
        ++plain;
        s.queue.parallel_for(items, [=, a = plain, b = plain * 3, c = ~plain](std::size_t i) {
          results[items + i] = (a ^ i) + (b ^ c);
        });
      });
  const std::vector<unsigned> got = s.download(results, 2 * items);
  s.report(__func__, ratio,
           got[7] == watched * 3 + (watched % 2 != 0 ? 7 : watched) &&
               got[items + 7] == (plain ^ 7) + (plain * 3 ^ ~plain),
           "x");
}

/// Sums a window along the rows of an image, which it finds by dividing. The first kernel has the sizes as arguments,
/// and the second has them in its source.
void stable_arguments(bench::sycl_session& s) {
  if (!s.wants(__func__)) return;
  constexpr std::size_t width = 1000;
  constexpr int window = 7;
  const std::size_t count = width * s.size(200, 4000);
  std::vector<unsigned> image(count);
  std::iota(image.begin(), image.end(), 0);
  const unsigned* in = s.upload(image);
  unsigned* out = s.array<unsigned>(2 * count);
  const auto sum = [](const unsigned* pixels, std::size_t i, std::size_t row, int taps) {
    unsigned total = 0;
    for (int tap = 0; tap < taps; ++tap) total += pixels[i / row * row + (i + tap) % row];
    return total;
  };
  const double ratio = time_ratio(
      s,
      [&] {
        s.queue.parallel_for(count, [=, row = width, taps = window](std::size_t i) { out[i] = sum(in, i, row, taps); });
      },
      [&] { s.queue.parallel_for(count, [=](std::size_t i) { out[count + i] = sum(in, i, width, window); }); });
  const std::vector<unsigned> got = s.download(out, 2 * count);
  bool right = true;
  for (std::size_t i = 0; i < 2 * count; ++i) right &= got[i] == sum(image.data(), i % count, width, window);
  s.report(__func__, ratio, right, "x");
}

} // namespace

int main(int argc, char** argv) {
  bench::sycl_session s(argc, argv);
  changing_arguments(s);
  stable_arguments(s);
}

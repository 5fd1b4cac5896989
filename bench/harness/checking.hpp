#pragma once

// Inputs and checks for the problems.

#include <cmath>
#include <cstdint>
#include <vector>

namespace bench {

/// Returns random values in [low, high). A seed gives the same values with every compiler and machine.
template <typename T> std::vector<T> random_values(std::size_t count, double low, double high, std::uint64_t seed = 1) {
  std::vector<T> values(count);
  for (T& value : values) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    value = static_cast<T>(low + (high - low) * static_cast<double>(seed >> 40) / (1 << 24));
  }
  return values;
}

/// Compares both ends, and a spread of `samples` other places, with `expected(i)`. The tolerance is relative for
/// values over 1.
template <typename T, typename Reference>
bool matches(const std::vector<T>& actual, Reference expected, double tolerance = 0, int samples = 2000,
             int misses_allowed = 0) {
  std::vector<int> places = random_values<int>(samples, 0, static_cast<double>(actual.size()), 99);
  for (int i = 0; i < samples; ++i) places[i] = (places[i] + i) % static_cast<int>(actual.size());
  places.insert(places.end(), {0, static_cast<int>(actual.size()) - 1});
  for (const int i : places) {
    const double wanted = expected(i);
    if (!(std::abs(actual[i] - wanted) <= tolerance * std::fmax(1, std::abs(wanted)))) --misses_allowed;
  }
  return misses_allowed >= 0;
}

/// The sum of `term(i)` over [first, last).
template <typename Term> double sum_over(int first, int last, Term term) {
  double sum = 0;
  for (int i = first; i < last; ++i) sum += term(i);
  return sum;
}

} // namespace bench

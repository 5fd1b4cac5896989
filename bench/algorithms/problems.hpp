#pragma once

// Algorithms on random 32-bit keys, for Falx and its peers. Each call blocks until its result is ready.

#include "../harness/checking.hpp"
#include "../harness/problems.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>

namespace bench {

using key = std::uint32_t;

/// A custom order, which forces a library to sort by comparing rather than by radix.
struct by_low_half {
#ifdef __CUDACC__
  __host__ __device__
#endif
      bool operator()(key a, key b) const {
    return (a << 16 | a >> 16) < (b << 16 | b >> 16);
  }
};

inline std::vector<key> random_keys(int count) {
  std::vector<key> keys(count);
  std::generate(keys.begin(), keys.end(), std::mt19937());
  return keys;
}

inline void reduce_keys(session& s, const std::function<key(const key*, int)>& reduce) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 25, 1 << 28);
  const std::vector<key> keys = random_keys(n);
  const key* const in = s.upload(keys);
  key sum = 0;
  const double seconds = s.time([&] { sum = reduce(in, n); });
  s.report(__func__, seconds, sum == std::accumulate(keys.begin(), keys.end(), key{0}));
}

inline void scan_keys(session& s, launch<key*, const key*, int> scan) {
  if (!s.wants(__func__)) return;
  const int n = s.size(1 << 25, 1 << 28);
  std::vector<key> keys = random_keys(n);
  const key* const in = s.upload(keys);
  key* const out = s.array<key>(n);
  const double seconds = s.time([&] { scan(out, in, n); });
  std::partial_sum(keys.begin(), keys.end(), keys.begin());
  s.report(__func__, seconds, s.download(out, n) == keys);
}

/// Times a sort. Each run sorts a fresh copy of the keys, and the time of that copy is subtracted.
template <typename Compare>
void time_sort(session& s, const char* name, int n, launch<key*, int> sort, Compare compare) {
  if (!s.wants(name)) return;
  const std::vector<key> keys = random_keys(n);
  const key* const original = s.upload(keys);
  key* const data = s.array<key>(n);
  const auto restore = [&] { s.copy(data, original, n * sizeof(key)); };
  const double copying = s.time(restore);
  const double seconds = s.time([&] { restore(), sort(data, n); }) - copying;

  const auto add_square = [](std::uint64_t sum, std::uint64_t x) { return sum + x * x; };
  const auto checksum = [&](const std::vector<key>& all) {
    return std::accumulate(all.begin(), all.end(), std::uint64_t{0}, add_square);
  };
  const std::vector<key> sorted = s.download(data, n);
  s.report(name, seconds, std::is_sorted(sorted.begin(), sorted.end(), compare) && checksum(sorted) == checksum(keys));
}

inline void sort_keys(session& s, launch<key*, int> sort) {
  time_sort(s, __func__, s.size(1 << 22, 1 << 28), sort, std::less<>());
}

inline void sort_by_comparing(session& s, launch<key*, int> sort) {
  time_sort(s, __func__, s.size(1 << 22, 1 << 26), sort, by_low_half());
}

} // namespace bench

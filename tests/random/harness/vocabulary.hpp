#pragma once

// The types and helpers that generated kernels use, both on a device and in the reference.

#include <sycl/sycl.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>

namespace falx::fuzz {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using u128 = unsigned __int128;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using s128 = __int128;

template <typename T, int N> using lanes_of = T __attribute__((ext_vector_type(N)));

inline constexpr auto relaxed = sycl::memory_order::relaxed;
inline constexpr auto acq_rel = sycl::memory_order::acq_rel;
inline constexpr auto seq_cst = sycl::memory_order::seq_cst;
inline constexpr auto in_group = sycl::memory_scope::work_group;
inline constexpr auto in_device = sycl::memory_scope::device;
inline constexpr auto in_system = sycl::memory_scope::system;
inline constexpr auto local_space = sycl::access::address_space::local_space;
inline constexpr auto global_space = sycl::access::address_space::global_space;
inline constexpr auto generic_space = sycl::access::address_space::generic_space;

/// The targets of atomics and reductions.
struct common_cells {
  u32 of_u32[32];
  s32 of_s32[32];
  u64 of_u64[32];
  s64 of_s64[32];
  float of_float[32];
  double of_double[32];
  u32 of_group[64];
  u32 bins[16];
  u64 total[4];
  u32 lock;            ///< Starts as 0.
  u32 tickets;         ///< Starts as 0.
  u32 locked;          ///< Changed only while the lock is held.
  u32 sub_group_width; ///< The kernel reports it, and the reference then divides its groups in the same way.
};

/// What every kernel captures.
struct arguments {
  const u32* in;   ///< 64 KiB that no work-item writes.
  const u8* bytes; ///< Another 64 KiB of input. It may alias `in`.
  void* out;       ///< 64 bytes for each work-item. The next launch of a chain gets it as `in`.
  void* again;     ///< Another 64 bytes for each work-item. It may alias `out`.
  void* records;   ///< 128 bytes for each work-item.
  void* shared;    ///< 128 bytes for each set of work-items that has a leader.
  common_cells* cells;
  u32* results; ///< One for each work-item.
  u32* digests; ///< One for each work-item. Only their sum is checked, so they may depend on the order of atomics.
  double* near; ///< Three for each work-item, checked to the precision of double, float and half.
  u32 u[4];
  u32 zero;
};

inline u32 mix(u32 x) { return (x ^ x >> 15) * 0x2c1b3c6dU; }
inline u32 fold(u64 x) { return static_cast<u32>(x) + 3 * static_cast<u32>(x >> 32); }

// The sign and payload of a NaN differ between devices, so no NaN reaches memory or an integer.
inline float tidy(float x) { return x == x ? x : 7; }
inline double tidy(double x) { return x == x ? x : 7; }
inline u32 bits(float x) { return __builtin_bit_cast(u32, tidy(x)); }
inline u32 bits(double x) { return fold(__builtin_bit_cast(u64, tidy(x))); }

template <typename T, int Bytes> T read(const void* from) {
  T value = 0;
  std::memcpy(&value, from, Bytes);
  return value;
}

template <int Bytes> void write(void* to, u64 value) { std::memcpy(to, &value, Bytes); }

template <typename T> u32 checked_sum(T x, T y) { return __builtin_add_overflow(x, y, &x) ? 9 : fold(x); }
template <typename T> u32 checked_product(T x, T y) { return __builtin_mul_overflow(x, y, &x) ? 9 : fold(x); }

// Clang cannot compile these built-ins in a function that is not optimised, as the reference is not.
template <typename Lanes> Lanes each_sin(Lanes x) { return __builtin_elementwise_sin(x); }
template <typename Lanes> Lanes each_cos(Lanes x) { return __builtin_elementwise_cos(x); }
template <typename Lanes> Lanes each_exp(Lanes x) { return __builtin_elementwise_exp(x); }
template <typename Lanes> Lanes each_log(Lanes x) { return __builtin_elementwise_log(x); }

// Structures with an associative and commutative `+`, for reductions and group algorithms.

struct least {
  u32 value, at;
  static least identity() { return {~0U, ~0U}; }
  static least of(u32 x, u32 y) { return {x, y}; }
  u32 digest() const { return value * 3 + at; }
  friend least operator+(least p, least q) { return p.value < q.value || (p.value == q.value && p.at < q.at) ? p : q; }
};

struct tally {
  u64 sum;
  u32 count;
  u16 parity, seen;
  static tally identity() { return {}; }
  static tally of(u32 x, u32 y) { return {x, 1, static_cast<u16>(y), static_cast<u16>(1 << y % 16)}; }
  u32 digest() const { return fold(sum) + count * 5 + parity * 7U + seen; }
  friend tally operator+(tally p, tally q) {
    return {p.sum + q.sum, p.count + q.count, static_cast<u16>(p.parity ^ q.parity), static_cast<u16>(p.seen | q.seen)};
  }
};

struct colour {
  u8 red, green, blue;
  static colour identity() { return {}; }
  static colour of(u32 x, u32 y) { return {static_cast<u8>(x), static_cast<u8>(y), static_cast<u8>(x >> 8)}; }
  u32 digest() const { return red | green << 8 | blue << 16; }
  friend colour operator+(colour p, colour q) {
    return {static_cast<u8>(p.red + q.red), static_cast<u8>(p.green ^ q.green), p.blue > q.blue ? p.blue : q.blue};
  }
};

} // namespace falx::fuzz

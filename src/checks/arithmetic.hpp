#pragma once

// Integers, and the maths functions of each floating-point type.

#include "check.hpp"

#include <cmath>

namespace falx::checks {

inline void integers(sycl::queue& q) {
  expect_same_as_host(q, 1000, [](std::size_t i) {
    const std::uint64_t wide = std::uint64_t{scrambled(i)} << 32 | scrambled(i + 1);
    const std::int64_t divisor = scrambled(i + 2) >> i % 32 | 1;
    return (static_cast<std::int64_t>(wide) / divisor + wide % divisor) ^ sycl::mul_hi(wide, ~wide) ^
           sycl::rotate(wide, std::uint64_t{i}) ^ (sycl::popcount(wide) << 8 | sycl::clz(wide >> i % 64));
  });
}

inline void vectors(sycl::queue& q) {
  expect_same_as_host(q, 1000, [](std::size_t i) {
    const auto bytes = sycl::bit_cast<sycl::uchar4>(scrambled(i));
    const sycl::float4 scaled = bytes.convert<float>() * 0.5F + sycl::float4(1, 2, 3, 4);
    const sycl::int4 whole = sycl::min(scaled, 100.0F).convert<int, sycl::rounding_mode::rtz>();
    return sycl::bit_cast<std::uint32_t>(sycl::int4(whole.swizzle<3, 0, 2, 1>()).convert<std::uint8_t>());
  });
}

struct maths_function {
  const char* name;
  double ulps; ///< SYCL's bound for floats. Those for the other types are no larger.
  long double (*reference)(long double);
};

inline constexpr maths_function maths_functions[] = {
    {"1/x", 2.5, [](long double x) { return 1 / x; }},
    {"sqrt", 3, [](long double x) { return std::sqrt(x); }},
    {"exp", 3, [](long double x) { return std::exp(x); }},
    {"log", 3, [](long double x) { return std::log(x); }},
    {"sin", 4, [](long double x) { return std::sin(x); }},
    {"cos", 4, [](long double x) { return std::cos(x); }},
    {"atan", 5, [](long double x) { return std::atan(x); }},
    {"pow(x, 1.5)", 16, [](long double x) { return x * std::sqrt(x); }}};

/// `digits` is the type's precision in bits.
template <typename T> void check_maths(sycl::queue& q, int digits) {
  constexpr std::size_t count = 500;
  constexpr std::size_t functions = std::size(maths_functions);
  const auto arguments =
      vector_of(count, [](std::size_t i) { return static_cast<T>(0.02F * static_cast<float>(i + 1)); });
  const array<T> in(q, arguments);
  const array<T> out(q, count * functions);
  q.parallel_for(sycl::range(count), [in = in.data(), out = out.data()](sycl::id<1> i) {
    const T x = in[i];
    const T results[functions] = {T(1) / x,     sycl::sqrt(x), sycl::exp(x),  sycl::log(x),
                                  sycl::sin(x), sycl::cos(x),  sycl::atan(x), sycl::pow(x, T(1.5F))};
    for (std::size_t k = 0; k < functions; ++k) out[i * functions + k] = results[k];
  });
  const std::vector<T> results = out.read();
  for (std::size_t i = 0; i < results.size(); ++i) {
    const maths_function& function = maths_functions[i % functions];
    const auto x = static_cast<double>(arguments[i / functions]);
    const auto got = static_cast<double>(results[i]);
    const long double wanted = function.reference(x);
    const long double ulp = std::ldexp(1.0L, (wanted == 0 ? 0 : std::ilogb(wanted)) + 1 - digits);
    if (!(std::abs(got - wanted) <= function.ulps * ulp))
      throw std::runtime_error(
          text_of(function.name, " of ", x, " is ", got, ", not within ", function.ulps, " ulp of ", wanted));
  }
}

inline void float_maths(sycl::queue& q) { check_maths<float>(q, 24); }

inline void double_maths(sycl::queue& q) {
  FALX_NEEDS(q, fp64);
  check_maths<double>(q, 53);
}

inline void half_maths(sycl::queue& q) {
  FALX_NEEDS(q, fp16);
  check_maths<sycl::half>(q, 11);
}

} // namespace falx::checks

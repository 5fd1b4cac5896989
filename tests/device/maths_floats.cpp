// The one-argument functions of a float, against the same function of a double, which maths_accuracy.cpp checks. Each
// gets an even sample of all bit patterns, or all 2^32 where FALX_TEST_EVERY_FLOAT is set.

#include "support/device_test.hpp"

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <iostream>

namespace {

// X(name, bound in ulps)
// clang-format off
#define FUNCTIONS(X)                                                                                                   \
  X(acos, 4) X(acosh, 4) X(acospi, 5) X(asin, 4) X(asinh, 4) X(asinpi, 5) X(atan, 5) X(atanh, 5) X(atanpi, 5)          \
  X(cbrt, 2) X(ceil, 0) X(cos, 4) X(cosh, 4) X(cospi, 4) X(degrees, 2) X(erf, 16) X(erfc, 16) X(exp, 3) X(exp10, 3)    \
  X(exp2, 3) X(expm1, 3) X(floor, 0) X(log, 3) X(log10, 3) X(log1p, 2) X(log2, 3) X(logb, 0) X(radians, 2) X(rint, 0)  \
  X(round, 0) X(rsqrt, 2) X(sin, 4) X(sinh, 4) X(sinpi, 4) X(sqrt, 3) X(tan, 5) X(tanh, 5) X(tanpi, 6) X(tgamma, 16)   \
  X(trunc, 0)
// clang-format on

#define ENUMERATE(name, bound) name,
enum class function : std::uint8_t { FUNCTIONS(ENUMERATE) };

/// One kernel serves all functions, for each kernel is compiled many times over.
template <typename T> T apply(function which, T x) {
#define CASE(name, bound)                                                                                              \
  case function::name: return sycl::name(x);
  switch (which) { FUNCTIONS(CASE) }
  return x;
}

float error_in_ulps(float result, double truth) {
  constexpr float wrong = std::numeric_limits<float>::infinity();
  if (sycl::isnan(truth) || sycl::isnan(result)) return sycl::isnan(truth) && sycl::isnan(result) ? 0 : wrong;
  if (truth == 0 && result == 0) return sycl::signbit(truth) == sycl::signbit(result) ? 0 : wrong;
  constexpr double top = 0x1p128; // Infinity stands just past the largest number.
  const double difference = sycl::clamp(double{result}, -top, top) - sycl::clamp(truth, -top, top);
  const double size = sycl::clamp(sycl::fabs(truth), 0x1p-126, 0x1p127);
  const auto exponent = std::bit_cast<std::uint64_t>(size) >> 52;
  return static_cast<float>(sycl::fabs(difference) * std::bit_cast<double>((2 * 1023 + 23 - exponent) << 52));
}

void expect_accurate(sycl::queue& q, function which, float bound) {
  const bool every = std::getenv("FALX_TEST_EVERY_FLOAT") != nullptr;
  const std::uint32_t batch = every ? 1 << 24 : 1 << 18;
  const std::uint32_t batches = every ? 1 << 8 : 1;
  const std::uint32_t stride = every ? 1 : (1 << 14) + 1;
  sycl::queue judge = q.get_device().has(sycl::aspect::fp64) ? q : sycl::queue(sycl::cpu_selector_v);

  sycl::buffer<float> results{sycl::range(batch)};
  std::uint64_t worst = 0; // The error's bits, then the argument's.
  {
    sycl::buffer largest(&worst, sycl::range(1));
    for (std::uint32_t done = 0; done != batches; ++done) {
      const auto bits_at = [=](std::size_t i) { return (done * batch + static_cast<std::uint32_t>(i)) * stride; };
      q.submit([&](sycl::handler& cgh) {
        const sycl::accessor out(results, cgh, sycl::write_only, sycl::no_init);
        cgh.parallel_for(batch, [=](std::size_t i) { out[i] = apply(which, std::bit_cast<float>(bits_at(i))); });
      });
      judge.submit([&](sycl::handler& cgh) {
        const sycl::accessor in(results, cgh, sycl::read_only);
        cgh.parallel_for(sycl::range(batch), sycl::reduction(largest, cgh, sycl::maximum<>()),
                         [=](sycl::id<1> i, auto& most) {
                           const double truth = apply<double>(which, std::bit_cast<float>(bits_at(i)));
                           const std::uint64_t error = std::bit_cast<std::uint32_t>(error_in_ulps(in[i], truth));
                           most.combine(error << 32 | bits_at(i));
                         });
      });
    }
  }
  const auto error = std::bit_cast<float>(static_cast<std::uint32_t>(worst >> 32));
  const auto x = std::bit_cast<float>(static_cast<std::uint32_t>(worst));
  EXPECT_LE(error, bound) << "ulps, for x = " << std::hexfloat << x;
  // Rounding alone comes to this, so less would mean that nothing was compared.
  EXPECT_GE(error, bound == 0 ? 0 : 0.49F);
  if (every) std::cout << error << " ulp at " << std::hexfloat << x << std::defaultfloat << '\n';
}

#define ACCURACY_TEST(name, bound)                                                                                     \
  DEVICE_TEST(every_float, name) { expect_accurate(q, function::name, bound); }
FUNCTIONS(ACCURACY_TEST)

/// The functions that C leaves to the library. What is computed from them may be contracted in different ways.
template <typename T> std::array<T, 16> inexact_functions(T x, T y) {
  return {sycl::exp(x),   sycl::exp2(x),  sycl::log(x),      sycl::log2(x), sycl::sin(x),   std::cos(x),
          sycl::tan(x),   sycl::tanh(x),  sycl::pow(x, y),   std::erf(x),   sycl::log1p(x), sycl::sinh(x),
          sycl::asinh(x), std::tgamma(x), sycl::atan2(x, y), std::lgamma(x)};
}

/// Neighbours differ widely, so that a gang holds both usual arguments and rare ones.
template <typename T> void expect_same_bits(sycl::queue& q) {
  constexpr std::size_t count = 2048;
  auto arguments = falx::test::make_shared_vector<T>(q, count + 1);
  for (std::size_t i = 0; i <= count; ++i)
    arguments[i] = std::ldexp(std::sin(T(i)) + T(0.5), i % 11 == 0 ? int(i % 240) - 120 : int(i % 9) - 2);
  auto varying = falx::test::make_shared_vector<std::array<T, 16>>(q, count);
  auto uniform = varying;
  const T* in = arguments.data();
  q.parallel_for(count, [=, out = varying.data()](std::size_t i) { out[i] = inexact_functions(in[i], in[i + 1]); });
  q.single_task([=, out = uniform.data()] {
    for (std::size_t i = 0; i != count; ++i) out[i] = inexact_functions(in[i], in[i + 1]);
  });
  q.wait();
  for (std::size_t i = 0; i != count; ++i)
    for (std::size_t f = 0; f != 16; ++f)
      ASSERT_TRUE(varying[i][f] == uniform[i][f] || (std::isnan(varying[i][f]) && std::isnan(uniform[i][f])))
          << "function " << f << " of " << std::hexfloat << in[i] << ": " << varying[i][f] << ", " << uniform[i][f];
}

DEVICE_TEST(maths, results_are_the_same_for_uniform_and_varying_arguments) {
  if (q.get_backend() == sycl::backend::opencl) GTEST_SKIP() << "an OpenCL driver has its own maths functions";
  expect_same_bits<float>(q);
  expect_same_bits<double>(q);
}

DEVICE_TEST(maths, lgamma_is_finite_until_its_result_overflows) {
  if (q.get_backend() == sycl::backend::opencl || !q.get_device().is_cpu()) GTEST_SKIP() << "SYCL sets no bound";
  auto values = falx::test::make_shared_vector<float>(q, 0);
  values = {0x1p61F, 4.0e36F, 4.08e36F, 4.1e36F};
  const auto arguments = values;
  q.parallel_for(values.size(), [data = values.data()](std::size_t i) { data[i] = sycl::lgamma(data[i]); }).wait();
  for (std::size_t i = 0; i != values.size(); ++i)
    EXPECT_LE(error_in_ulps(values[i], std::lgamma(double{arguments[i]})), 4) << arguments[i];
}

DEVICE_TEST(maths, whole_powers_of_a_double_are_exact_on_the_cpu) {
  if (q.get_backend() == sycl::backend::opencl || !q.get_device().is_cpu()) GTEST_SKIP() << "SYCL allows 16 ulp";
  auto powers = falx::test::make_shared_vector<double>(q, std::size_t{128} * 64);
  q.parallel_for(powers.size(), [out = powers.data()](std::size_t i) {
     const auto [base, exponent] = std::pair(int(i / 64) - 64, i % 64);
     out[i] = sycl::pow(double(base), double(exponent));
   }).wait();
  for (int base = -64; base != 64; ++base) {
    double expected = 1;
    for (int exponent = 0; exponent != 64 && std::abs(expected) < 0x1p53; ++exponent, expected *= base)
      ASSERT_EQ(powers[(base + 64) * 64 + exponent], expected) << base << '^' << exponent;
  }
}

} // namespace

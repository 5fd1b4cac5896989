// The built-ins that are not measured in ulps, and the C and C++ libraries' maths in kernels.

#include "support/kernel_checks.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <random>

namespace {

using falx::test::check_in_kernel;
using falx::test::checker;

bool near(float value, float truth, float tolerance = 1e-6F) {
  return std::fabs(value - truth) <= tolerance * std::fabs(truth);
}

template <typename T> struct integer_case {
  T x, y, z;
  T results[13];
};

template <typename T> void expect_integer_results(const integer_case<T>& c) {
  using wide = std::conditional_t<std::is_same_v<T, std::uint64_t>, __uint128_t, __int128_t>;
  using bits = std::make_unsigned_t<T>;
  constexpr int width = 8 * sizeof(T);
  const wide x = c.x, y = c.y, low = std::numeric_limits<T>::lowest(), high = std::numeric_limits<T>::max();
  const wide truths[] = {std::max(x, y) - std::min(x, y),
                         std::clamp(x + y, low, high),
                         x < y && low == 0 ? 0 : std::clamp(x - y, low, high),
                         (x + y) >> 1,
                         (x + y + 1) >> 1,
                         x * y >> width,
                         (x * y >> width) + c.z,
                         std::clamp(x * y + c.z, low, high),
                         wide(std::countl_zero(bits(x))),
                         wide(std::countr_zero(bits(x))),
                         wide(std::popcount(bits(x))),
                         std::rotl(bits(x), int(bits(y) % width)),
                         x < 0 ? -x : x};
  for (std::size_t f = 0; f != std::size(truths); ++f)
    ASSERT_EQ(+c.results[f], +T(truths[f])) << "function " << f << " of " << +c.x << ", " << +c.y << ", " << +c.z;
}

template <typename T> void check_integers(sycl::queue& q) {
  using limits = std::numeric_limits<T>;
  std::mt19937_64 random(1);
  const T values[] = {0,           1,          T(-1), 2, limits::max(), T(limits::max() / 2 + 1), limits::lowest(),
                      T(random()), T(random())};
  auto cases = falx::test::make_shared_vector<integer_case<T>>(q, 0);
  for (const T x : values)
    for (const T y : values)
      for (const T z : values) cases.push_back({x, y, z});
  q.parallel_for(cases.size(), [all = cases.data()](std::size_t i) {
     const T x = all[i].x, y = all[i].y, z = all[i].z;
     all[i] = {x,
               y,
               z,
               {sycl::abs_diff(x, y), sycl::add_sat(x, y), sycl::sub_sat(x, y), sycl::hadd(x, y), sycl::rhadd(x, y),
                sycl::mul_hi(x, y), sycl::mad_hi(x, y, z), sycl::mad_sat(x, y, z), sycl::clz(x), sycl::ctz(x),
                sycl::popcount(x), sycl::rotate(x, y), sycl::abs(x)}};
   }).wait();
  for (const auto& c : cases) ASSERT_NO_FATAL_FAILURE(expect_integer_results(c));
}

DEVICE_TEST(builtins, integer_functions_agree_with_wider_arithmetic) {
  check_integers<std::int8_t>(q);
  check_integers<std::uint16_t>(q);
  check_integers<std::int32_t>(q);
  check_integers<std::uint32_t>(q);
  check_integers<std::int64_t>(q);
  check_integers<std::uint64_t>(q);
}

DEVICE_TEST(builtins, take_vecs_swizzles_and_marrays) {
  using namespace sycl;
  check_in_kernel(q, [](checker& check, int one) {
    const float4 v = float4(-1.5F, 0.25F, 2, 9) * one;
    check(all(clamp(v, 0.0F, 3.0F) == float4(0, 0.25F, 2, 3)) && all(max(v.lo(), 0) == float2(0, 0.25F)));
    check(all(mix(v, v + 4, 0.25F) == v + 1) && all(step(2.0F, v) == float4(0, 0, 1, 1)));
    check(all(smoothstep(0.0F, 0.5F, v) == float4(0, 0.5F, 1, 1)));
    check(all(ldexp(v.hi(), int2(1, -1)) == float2(4, 4.5F)) && all(mad(v, v, v).hi() == float2(6, 90)));
    float whole = 0;
    check(modf<raw_private_ptr<float>>(2.25F * one, raw_private_ptr<float>(&whole)) == 0.25F && whole == 2);
    int4 exponents;
    check(all(frexp(v, &exponents) == float4(-0.75F, 0.5F, 0.5F, 0.5625F)) && all(exponents == int4(1, -1, 2, 4)));
    check(all(select(v, float4(7), int4(-1, 1, 0, INT32_MIN)) == float4(7, 0.25F, 2, 7)));
    check(all(select(mint2(1, 2), mint2(3, 4), mbool2(one == 1, false)) == mint2(3, 2)));
    check(bitselect(v.x(), 4.0F, -0.0F) == 1.5F && all(isnan(sycl::nan(uint2(one)))));
    check(all(upsample(char2(-one, 1), uchar2(2, 255)) == short2(-254, 511)) && mad24(-3 * one, 5, 1) == -14);
  });
}

DEVICE_TEST(builtins, lengths_survive_squares_that_overflow_or_underflow) {
  using namespace sycl;
  check_in_kernel(q, [](checker& check, int one) {
    const float3 v(3 * one, 4, 12);
    check(dot(v, v) == 169 && near(length(v), 13) && near(distance(v, -v), 26) && near(fast_length(v), 13, 1e-3F));
    check(all(cross(float4(one, 2, 3, 9), float4(4, 5, 6, 9)) == float4(-3, 6, -3, 0)));
    check(near(length(v * 1e30F), 13e30F) && near(length(v * 1e-30F), 13e-30F));
    check(near(normalize(v * 1e-30F).y(), 4 / 13.0F) && near(normalize(mfloat2(-3e30F * one, 4e30F))[0], -0.6F));
    check(all(normalize(v * 0) == 0) && near(normalize(float2(INFINITY, one)).x(), 1));
  });
}

DEVICE_TEST(builtins, native_functions_are_close) {
  namespace native = sycl::native;
  check_in_kernel(q, [](checker& check, int one) {
    const float x = 0.75F * one;
    const auto close = [](float value, float truth) { return near(value, truth, 1e-3F); };
    check(close(native::sin(x), 0.681639F) && close(native::cos(x), 0.731689F) && close(native::tan(x), 0.931596F));
    check(close(native::exp(x), 2.117F) && close(native::exp2(x), 1.681793F) && close(native::exp10(x), 5.623413F));
    check(close(native::log(x), -0.287682F) && close(native::log2(x), -0.415037F) &&
          close(native::log10(x), -0.124939F));
    check(close(native::sqrt(x), 0.866025F) && close(native::rsqrt(x), 1.154701F) && close(native::recip(x), 4 / 3.0F));
    check(close(native::powr(x, 3), 0.421875F) && close(native::divide(sycl::float2(x), sycl::float2(3)).y(), 0.25F));
    check(close(sycl::half_precision::sin(x), 0.681639F) && close(sycl::half_precision::divide(x, 3), 0.25F));
  });
}

DEVICE_TEST(builtins, unqualified_names_are_unambiguous_beside_std) {
  using namespace std;
  using namespace sycl;
  check_in_kernel(q, [](checker& check, int one) {
    const float x = 4 * one;
    check(near(sqrt(x), 2) && near(rsqrt(x), 0.5F) && near(pow(x, 2.0F), 16) && fabs(-x) == 4 && !isnan(x));
    check(max(one, 2) == 2 && abs(-one) == 1 && clamp(x, 0.0F, 1.0F) == 1 && ldexp(x, one) == 8);
    const float2 a(x, 1), b(1, 5);
    check(all(max(a, b) == float2(4, 5)) && all(clamp(a, b, b) == b) && near(distance(a, b), 5));
  });
}

DEVICE_TEST(library_maths, c_and_std_float_functions_run_in_kernels) {
  check_in_kernel(q, [](checker& check, int one) {
    const float x = 2.5F * one;
    float whole = 0, sine = 0, cosine = 0;
    int quotient = 0, exponent = 0;
    check(near(::sinf(x), 0.59847214F) && near(std::exp(x), 12.182494F) && near(std::atan2(x, 1.0F), 1.1902899F));
    check(std::modf(x, &whole) == 0.5F && whole == 2 && std::frexp(x, &exponent) == 0.625F && exponent == 2);
    check(std::remquo(x, 0.75F, &quotient) == 0.25F && quotient == 3 && std::scalbn(x, 2) == 10);
    check(std::lround(x) == 3 && std::llround(-x) == -3 && std::lrint(x) == 2 && std::nearbyint(x) == 2);
    check(std::nextafter(x, 3.0F) == x + 0x1p-22F && std::fpclassify(x) == FP_NORMAL && std::abs(-3L * one) == 3);
    ::sincosf(x, &sine, &cosine);
    check(near(sine, 0.59847214F) && near(cosine, -0.80114362F));
  });
}

DEVICE_TEST(library_maths, c_and_std_double_functions_run_in_kernels) {
  REQUIRE_ASPECT(fp64);
  check_in_kernel(q, [](checker& check, int one) {
    const auto close = [](double value, double truth) { return std::fabs(value - truth) < 1e-14 * std::fabs(truth); };
    check(close(std::sqrt(2 * one), 1.4142135623730951) && close(::pow(2.0 * one, 0.5), 1.4142135623730951));
    check(close(std::pow(1.5F, 3 * one), 3.375) && close(std::log(std::complex(0.0, 1.0 * one)).imag(), M_PI / 2));
    check(close(std::abs(std::complex(3.0 * one, 4.0) / std::complex(1.0, 2.0 * one)), 2.2360679774997898));
  });
}

DEVICE_TEST(library_maths, complex_numbers_run_in_kernels) {
  check_in_kernel(q, [](checker& check, int one) {
    const std::complex<float> z(3 * one, 4), w(1, -2 * one);
    const auto close = [](std::complex<float> value, float real, float imaginary) {
      return near(value.real(), real, 1e-5F) && near(value.imag(), imaginary, 1e-5F);
    };
    check(z * w == std::complex<float>(11, -2) && close(z / w, -1, 2) && near(std::abs(z), 5) && std::norm(z) == 25);
    check(close(std::sqrt(z), 2, 1) && close(std::exp(w), -1.1312044F, -2.4717267F) && near(std::arg(z), 0.9272952F));
    check(close(std::polar(2.0F, 0.5F * one), 1.7551651F, 0.9588511F) && close(std::pow(z, 2), -7, 24));
  });
}

} // namespace

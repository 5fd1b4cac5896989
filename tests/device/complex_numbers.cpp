// sycl_ext_oneapi_complex, checked against std::complex<double> on the host.

#include "support/device_test.hpp"

#include <sycl/ext/oneapi/experimental/complex/complex.hpp>

#include <array>
#include <complex>
#include <sstream>

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
using falx::test::make_shared_vector;
using number = syclex::complex<float>;
using pair = sycl::marray<number, 2>;
using exact = std::complex<double>;

template <typename Value>
concept has_order = requires(Value value) { value < value; };
template <typename Value>
concept has_remainder = requires(Value value) { value %= value; };
template <typename Value>
concept increments = requires(Value value) { ++value; };

static_assert(std::is_trivially_copyable_v<syclex::complex<sycl::half>> && sycl::is_device_copyable_v<pair>);
static_assert(has_order<sycl::mint2> && has_remainder<sycl::mint2> && increments<sycl::mint2>);
static_assert(!has_order<pair> && !has_remainder<pair> && !increments<pair>);
static_assert(std::is_same_v<decltype(syclex::pow(number(), 2.0)), syclex::complex<double>>);
static_assert(std::is_same_v<decltype(syclex::pow(2, number())), number>);
static_assert(std::is_same_v<decltype(syclex::pow(syclex::complex<sycl::half>(), number())), number>);
static_assert(syclex::real(3) == 3 && syclex::imag(2.5F) == 0 && number(1, 2) != 1.0F);
static_assert(sycl::known_identity_v<sycl::multiplies<>, number> == 1.0F &&
              !sycl::has_known_identity_v<sycl::minimum<>, number>);

/// Calls go by argument-dependent lookup to std's functions or to the extension's.
template <typename Complex> auto every_result(const Complex& z, const Complex& w) {
  const typename Complex::value_type x = w.real();
  Complex assigned = z;
  ((assigned *= w) -= x) /= w;
  return std::array<Complex, 35>{z + w,     z - w,     z * w,   z / w,    x - z,   z * x,    x / z,
                                 -z,        assigned,  acos(z), acosh(z), asin(z), asinh(z), atan(z),
                                 atanh(z),  conj(z),   cos(z),  cosh(z),  exp(z),  log(z),   log10(z),
                                 proj(z),   sin(z),    sinh(z), sqrt(z),  tan(z),  tanh(z),  pow(z, w),
                                 pow(z, x), pow(x, z), abs(z),  arg(z),   norm(z), real(z),  imag(z)};
}

testing::AssertionResult near(const exact& actual, const exact& expected, double tolerance = 1e-5) {
  if (std::abs(actual - expected) <= tolerance * std::max(1.0, std::abs(expected))) return testing::AssertionSuccess();
  return testing::AssertionFailure() << actual << " should be " << expected;
}

template <typename Real> void expect_precision(sycl::queue& q, double tolerance) {
  auto value = make_shared_vector<syclex::complex<Real>>(q, 1, {1.5F, -0.5F});
  q.single_task([z = value.data()] { *z = sqrt(*z) / *z; }).wait();
  EXPECT_TRUE(near(value[0], std::sqrt(exact(1.5, -0.5)) / exact(1.5, -0.5), tolerance));
}

} // namespace

DEVICE_TEST(complex, operators_and_functions_agree_with_the_standard_library) {
  auto inputs = make_shared_vector<number>(q, 0);
  inputs = {{0.5, 0.25}, {1.5, -2}, {0.75, 3}, {2, 0.125}};
  auto results = make_shared_vector<std::array<number, 35>>(q, 3);
  q.parallel_for(3, [in = inputs.data(), out = results.data()](std::size_t i) {
     out[i] = every_result(i == 1 ? -in[i] : in[i], in[i + 1]);
   }).wait();
  for (std::size_t i = 0; i < 3; ++i) {
    const auto expected = every_result<exact>(i == 1 ? -inputs[i] : inputs[i], inputs[i + 1]);
    for (std::size_t k = 0; k < expected.size(); ++k) EXPECT_TRUE(near(results[i][k], expected[k])) << "result " << k;
  }
}

DEVICE_TEST(complex, has_half_parts) {
  REQUIRE_ASPECT(fp16);
  expect_precision<sycl::half>(q, 2e-3);
}

DEVICE_TEST(complex, has_double_parts) {
  REQUIRE_ASPECT(fp64);
  expect_precision<double>(q, 1e-14);
}

DEVICE_TEST(complex, an_infinity_survives_a_nan) {
  auto values = make_shared_vector<number>(q, 3, {INFINITY, NAN});
  q.single_task([z = values.data()] {
     z[0] *= number(1, 1);
     z[1] = proj(z[1]);
     z[2] = {norm(z[2]), abs(z[2])};
   }).wait();
  EXPECT_TRUE(std::isinf(values[0].real()) || std::isinf(values[0].imag()));
  EXPECT_EQ(values[1], number(INFINITY, 0));
  EXPECT_EQ(values[2], number(INFINITY, INFINITY));
}

DEVICE_TEST(complex, arrays_work_element_by_element) {
  const pair given{number(1, 2), number(-0.5, 0.25)};
  auto results = make_shared_vector<pair>(q, 5, given);
  q.single_task([out = results.data()] {
     const pair z = out[0];
     out[0] = (z * z - number(1, 1)) / -z;
     out[1] = exp(z);
     out[2] = syclex::polar(abs(z), arg(z));
     out[3] = pow(z, 2.0F);
     out[4] += pow(number(0, 1), real(z));
   }).wait();
  for (std::size_t i = 0; i < 2; ++i) {
    const exact z = given[i];
    const std::array expected{(z * z - exact(1, 1)) / -z, std::exp(z), z, z * z, z + std::pow(exact(0, 1), z.real())};
    for (std::size_t k = 0; k < expected.size(); ++k) EXPECT_TRUE(near(results[k][i], expected[k])) << "result " << k;
  }
  const sycl::marray<bool, 2> equal = given == number(1, 2);
  EXPECT_TRUE(equal[0] && !equal[1]);
}

DEVICE_TEST(complex, group_algorithms_and_reductions_know_its_identities) {
  constexpr std::size_t items = 40;
  auto inputs = make_shared_vector<number>(q, items);
  for (std::size_t i = 0; i < items; ++i) inputs[i] = syclex::polar(1.0F, static_cast<float>(i));
  auto products = make_shared_vector<number>(q, items);
  auto totals = make_shared_vector<pair>(q, items);
  auto sum = make_shared_vector<number>(q, 1);
  q.parallel_for(
       sycl::nd_range<1>(items, items), sycl::reduction(sum.data(), sycl::plus<>()),
       [in = inputs.data(), before = products.data(), all = totals.data()](sycl::nd_item<1> item, auto& reducer) {
         const std::size_t i = item.get_local_id(0);
         before[i] = sycl::exclusive_scan_over_group(item.get_group(), in[i], sycl::multiplies<>());
         all[i] = sycl::reduce_over_group(item.get_group(), pair(in[i], conj(in[i])), sycl::plus<>());
         reducer += in[i];
       })
      .wait();
  exact product = 1;
  exact total = 0;
  for (std::size_t i = 0; i < items; ++i) {
    EXPECT_TRUE(near(products[i], product));
    product *= static_cast<exact>(inputs[i]);
    total += static_cast<exact>(inputs[i]);
  }
  EXPECT_TRUE(near(sum[0], total));
  for (const pair& each : totals) EXPECT_TRUE(near(each[0], total) && near(each[1], std::conj(total)));
}

DEVICE_TEST(complex, passes_through_streams) {
  std::stringstream text;
  number read;
  text << number(1.5, -2);
  EXPECT_EQ(text.str(), "(1.5,-2)");
  text >> read;
  EXPECT_EQ(read, number(1.5, -2));

  testing::internal::CaptureStdout();
  q.submit([&](sycl::handler& h) {
     const sycl::stream out(256, 64, h);
     h.single_task([=] { out << read << sycl::endl; });
   }).wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "(1.5,-2)\n");
}

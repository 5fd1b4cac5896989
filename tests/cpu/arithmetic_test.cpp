// Checks the operations that vector code computes differently from scalar code.

#include "cpu/compiled_module.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <random>

namespace falx::test {
namespace {

/// A kernel that stores the `%result` which `code` makes of `%x`, each work-item's own, and `%y`, which all share.
template <typename T> class mapping {
public:
  mapping(const std::string& type, const std::string& code)
      : m_compiled(fmt::format(R"(
define void @kernel(ptr %arguments) "falx.kernel"="range" "falx.arguments"="16,8" {{
  %id = call i64 @__falx_global_id(i32 0)
  %data = load ptr, ptr %arguments
  %second = getelementptr ptr, ptr %arguments, i64 1
  %y = load {0}, ptr %second
  %own = getelementptr {0}, ptr %data, i64 %id
  %x = load {0}, ptr %own
  {1}
  store {0} %result, ptr %own
  ret void
}})",
                               type, code)) {}

  /// Runs the code for each CPU level, and returns the results of each.
  std::vector<std::vector<T>> operator()(const std::vector<T>& inputs, T shared = {}) const {
    std::vector<std::vector<T>> results;
    for (const image::code& code : m_compiled.codes()) {
      const struct {
        T* data;
        T shared;
      } arguments{results.emplace_back(inputs).data(), shared};
      m_compiled.run(code, &arguments, {.group_count = {inputs.size(), 1, 1}});
    }
    return results;
  }

private:
  compiled_module m_compiled;
};

template <typename T> std::vector<T> hard_arguments() {
  using limits = std::numeric_limits<T>;
  std::vector<T> all{0,
                     -T{0},
                     limits::infinity(),
                     -limits::infinity(),
                     limits::quiet_NaN(),
                     limits::denorm_min(),
                     limits::min(),
                     limits::max(),
                     limits::lowest()};
  std::mt19937_64 random;
  for (const T scale : {1e-3F, 2.0F, 160.0F, 1100.0F, 9000.0F})
    for (int count = 0; count < 8000; ++count) all.push_back(std::uniform_real_distribution<T>(-scale, scale)(random));
  for (int count = 0; count < 8000; ++count) all.push_back(std::uniform_real_distribution<T>(0.5, 1.5)(random));
  for (int count = 0; count < 8000; ++count) all.push_back(std::ldexp(all[count + 9000], count % 300 - 150));
  for (int count = 1; count < 5300; ++count) all.push_back(static_cast<T>(count * std::numbers::pi / 2));
  return all;
}

template <typename T> long double ulps_between(T got, long double exact) {
  const auto rounded = static_cast<T>(exact);
  if (std::isnan(got) || std::isnan(rounded)) return std::isnan(got) && std::isnan(rounded) ? 0 : HUGE_VALL;
  if (got == rounded) return std::signbit(got) == std::signbit(rounded) ? 0 : HUGE_VALL;
  const T size = std::min(std::abs(rounded), std::nextafter(std::numeric_limits<T>::max(), T{0}));
  return std::abs(got - exact) / (std::nextafter(size, std::numeric_limits<T>::infinity()) - size);
}

template <typename T> void expect_accuracy(const char* name, long double (*exact)(long double), double ulps) {
  const char* type = sizeof(T) == 4 ? "float" : "double";
  const mapping<T> function(type, fmt::format("%result = call {0} @llvm.{1}.f{2}({0} %x)", type, name, 8 * sizeof(T)));
  const std::vector<T> inputs = hard_arguments<T>();
  const auto levels = function(inputs);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const long double wanted = exact(inputs[index]);
    for (const std::vector<T>& results : levels)
      ASSERT_LE(ulps_between(results[index], wanted), ulps) << name << " of " << type << ' ' << inputs[index];
  }
}

TEST(vector_maths, is_as_accurate_as_opencl_requires) {
  expect_accuracy<float>("exp", expl, 3);
  expect_accuracy<double>("exp", expl, 3);
  expect_accuracy<float>("exp2", exp2l, 3);
  expect_accuracy<double>("exp2", exp2l, 3);
  expect_accuracy<float>("log", logl, 3);
  expect_accuracy<float>("log2", log2l, 3);
  expect_accuracy<float>("sin", sinl, 4);
  expect_accuracy<float>("cos", cosl, 4);
  expect_accuracy<double>("sin", sinl, 4);
  expect_accuracy<float>("tanh", tanhl, 5);
}

template <typename T> void expect_exact_quotients(const char* type, const char* operation) {
  using limits = std::numeric_limits<T>;
  const mapping<T> divide(type, fmt::format("%result = {} {} %x, %y", operation, type));
  for (const T divisor : {T{1}, T{3}, T{49}, T{65537}, T(-7), limits::max(), T(limits::max() / 2 + 1)}) {
    std::vector<T> inputs(200);
    std::iota(inputs.begin(), inputs.end(), T{0});
    for (const T end : {limits::max(), limits::min(), T{std::numeric_limits<int>::max()}})
      for (T back = 0; back < 32; ++back) {
        const T inward = end == limits::min() ? back : T(0 - back);
        inputs.insert(inputs.end(), {T(end + inward), T(end / divisor * divisor),
                                     T(end / divisor * divisor + (end == 0 ? 0 : inward))});
      }
    for (const std::vector<T>& results : divide(inputs, divisor))
      for (std::size_t index = 0; index < inputs.size(); ++index)
        ASSERT_EQ(results[index], inputs[index] / divisor) << inputs[index] << " / " << divisor;
  }
}

TEST(vector_division, is_exact_at_multiples_and_at_the_ends_of_the_range) {
  expect_exact_quotients<std::int32_t>("i32", "sdiv");
  expect_exact_quotients<std::uint32_t>("i32", "udiv");
  expect_exact_quotients<std::int64_t>("i64", "sdiv");
}

TEST(combined_atomics, give_each_work_item_its_own_ticket) {
  const mapping<std::uint64_t> take("i64", "%counter = inttoptr i64 %y to ptr\n"
                                           "%result = atomicrmw add ptr %counter, i64 %x monotonic");
  std::uint64_t counter = 0;
  std::vector<std::uint64_t> amounts(77);
  std::iota(amounts.begin(), amounts.end(), 1);
  std::uint64_t expected = 0;
  for (const auto& tickets : take(amounts, std::bit_cast<std::uint64_t>(&counter)))
    for (std::size_t index = 0; index < amounts.size(); expected += amounts[index++])
      ASSERT_EQ(tickets[index], expected);
  EXPECT_EQ(counter, expected);
}

} // namespace
} // namespace falx::test

// FALX_TEST_SEEDS=FIRST-LAST tries other kernels, and as many as you like.

#include "cpu/compiled_module.hpp"
#include "cpu/kernel_generator.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>

namespace falx::test {
namespace {

using words = std::vector<std::uint32_t>;

/// Each of these pipelines gives the lowering a different kind of control flow.
constexpr const char* simplifications[] = {
    "function(sroa)",
    "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)",
    ("function(sroa,instcombine<no-verify-fixpoint>,jump-threading,correlated-propagation,simplifycfg,"
     "loop-mssa(loop-rotate,licm),gvn,instcombine<no-verify-fixpoint>,simplifycfg<sink-common-insts>)"),
};

launch_shape random_shape(const random_kernel& kernel, std::mt19937& random) {
  constexpr std::uint64_t rows[] = {1, 2, 5, 8, 16, 24, 32, 32, 33, 64, 64, 100, 128};
  launch_shape shape;
  auto& rich = kernel.has_groups ? shape.group_size : shape.group_count;
  rich[0] = rows[random() % std::size(rows)];
  for (int axis = 0; axis < kernel.dimensions; ++axis) {
    if (axis != 0) rich[axis] = 1 + random() % 3;
    if (shape.group_items() > random_most_group_items) rich[axis] = 1;
    shape.group_count[axis] *= 1 + random() % (axis == 0 ? 5 : 2);
  }
  return shape;
}

void compare_levels(std::uint32_t seed, const words& input) {
  const random_kernel kernel = generate_kernel(seed);
  const compiled_module compiled(kernel.text, simplifications[seed % std::size(simplifications)]);
  if (compiled.codes().size() == 1) GTEST_SKIP() << "this processor has no AVX2";
  EXPECT_THAT(compiled.remark(), testing::HasSubstr("is vectorised"));
  std::mt19937 random(seed);
  for (int launch = 0; launch < 12; ++launch) {
    const launch_shape shape = random_shape(kernel, random);
    random_arguments arguments{.input = input.data() + random_input_words};
    constexpr std::uint32_t near[] = {0, 0, 0, 0, 230, 0x7fffffd0, 0xffffffd0};
    for (std::uint32_t& each : arguments.uniforms) each = near[random() % std::size(near)] + random() % 70;
    words expected;
    for (const image::code& code : compiled.codes()) {
      words results(random_counters + shape.items() * random_output_words);
      arguments.counters = results.data();
      arguments.output = results.data() + random_counters;
      compiled.run(code, &arguments, shape, random() % shape.groups());
      if (expected.empty()) expected = results;
      const auto first_difference = std::ranges::mismatch(results, expected).in1 - results.begin();
      ASSERT_EQ(first_difference, std::ssize(results))
          << code.symbol << ", groups of " << testing::PrintToString(shape.group_size) << " by "
          << testing::PrintToString(shape.group_count) << "\n"
          << kernel.text;
    }
  }
}

TEST(random_kernels, give_the_same_results_vectorised_as_scalar) {
  unsigned first = 1;
  unsigned last = 60;
  if (const char* seeds = std::getenv("FALX_TEST_SEEDS"))
    ASSERT_EQ(std::sscanf(seeds, "%u-%u", &first, &last), 2) << "FALX_TEST_SEEDS must be FIRST-LAST";
  words input(2 * random_input_words + 16);
  std::ranges::generate(input, std::mt19937());
  for (unsigned seed = first; seed <= last && !IsSkipped(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    compare_levels(seed, input);
  }
}

} // namespace
} // namespace falx::test

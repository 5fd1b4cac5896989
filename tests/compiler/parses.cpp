// How many parses a file needs, given the macros that it tests.

#include "targets/variants.hpp"

#include <gmock/gmock.h>

namespace falx::targets {
namespace {

/// A file, as the macros that it tests when they have the given values.
using file = std::function<std::vector<std::string>(macro_values&)>;

parse_conditions parse(const file& source, macro_values values, const std::string& dialect) {
  parse_conditions conditions{.dialect = dialect};
  for (const std::string& name : source(values)) conditions.tested[name] = values[name];
  return conditions;
}

/// Each parse's variants, with a bar after each parse. The host's is the first.
std::string plan_for(const file& source) {
  const requests asked{{image::target::host, {true, false, {4}}},
                       {image::target::ptx, {true, false, {90, 80}}},
                       {image::target::spirv, {true}}};
  std::string text;
  for (const planned_parse& each : plan_parses(parse(source, {}, ""), variants_of(asked), [&](const variant& wanted) {
         return parse(source, wanted.macros(), wanted.target->dialect.empty() ? "" : wanted.target->name());
       })) {
    for (const variant& served : each.variants) text += served.target->name() + std::to_string(served.level) + " ";
    text += "|";
  }
  return text;
}

file testing_always(const std::vector<std::string>& names) {
  return [=](macro_values& /*values*/) { return names; };
}

TEST(plan_parses, a_file_that_tests_no_macro_is_parsed_once) {
  EXPECT_EQ(plan_for(testing_always({})), "host4 ptx80 ptx90 spirv0 |");
}

TEST(plan_parses, targets_that_the_file_cannot_tell_apart_share_a_parse) {
  EXPECT_EQ(plan_for(testing_always({device_macro})), "|host4 ptx80 ptx90 spirv0 |");
  EXPECT_EQ(plan_for(testing_always({"__NVPTX__"})), "host4 spirv0 |ptx80 ptx90 |");
  EXPECT_EQ(plan_for(testing_always({"__SYCL_CUDA_ARCH__"})), "host4 spirv0 |ptx80 |ptx90 |");
}

TEST(plan_parses, a_test_inside_another_is_found) {
  const auto nested = [](macro_values& values) {
    return values[device_macro].empty() ? std::vector<std::string>{device_macro}
                                        : std::vector<std::string>{device_macro, "__SPIR__"};
  };
  EXPECT_EQ(plan_for(nested), "|host4 ptx80 ptx90 |spirv0 |");
}

TEST(plan_parses, a_parse_in_one_targets_dialect_serves_no_other) {
  EXPECT_EQ(plan_for(testing_always({device_macro, "__SYCL_NATIVE_CPU__"})), "|host4 |ptx80 ptx90 |spirv0 |");
}

} // namespace
} // namespace falx::targets

// Which AMD code runs on which card.

#include "image/amdgcn_levels.hpp"
#include "image/amdgcn_abi.hpp"
#include "image/targets.hpp"

#include <gmock/gmock.h>

namespace {

using namespace falx::image;
using testing::EndsWith;

code_level code(std::string_view target_id) {
  const amdgcn_level level = amdgcn_level::parse(target_id).value_or(amdgcn_level{});
  return {level.encode(), level.generic ? amdgcn_generic_version : amdgcn_plain_version};
}

code_level card(std::string_view target_id, std::uint32_t major = 7, std::uint32_t minor = 0) {
  return {code(target_id).level, amdgcn_version_for(major, minor)};
}

TEST(amdgcn_levels, a_target_id_is_read_and_written_as_amd_spells_it) {
  for (const char* name : {"gfx900", "gfx90a:sramecc+:xnack-", "gfx1151", "gfx10-3-generic", "gfx9-generic:xnack+"})
    EXPECT_EQ(amdgcn_target.level_name(code(name).level), name);
  for (const char* name : {"", "gfx", "gfx090a", "gfx90a:", "gfx90a:xnack", "gfx90a:xnack+:xnack-", "gfx13-generic"})
    EXPECT_FALSE(amdgcn_level::parse(name)) << name;
}

TEST(amdgcn_levels, code_runs_only_on_its_processor_or_family_with_its_settings) {
  const auto runs_on = amdgcn_target.runs_on;
  EXPECT_TRUE(runs_on(code("gfx90a"), card("gfx90a:sramecc+:xnack-", 5, 2)));
  EXPECT_TRUE(runs_on(code("gfx90a:xnack-"), card("gfx90a:sramecc+:xnack-")));
  EXPECT_FALSE(runs_on(code("gfx90a:xnack+"), card("gfx90a:sramecc+:xnack-")));
  EXPECT_FALSE(runs_on(code("gfx900"), card("gfx906")));
  EXPECT_FALSE(runs_on(code("gfx1100"), card("gfx1101")));
  EXPECT_TRUE(runs_on(code("gfx11-generic"), card("gfx1151", 6, 4)));
  EXPECT_FALSE(runs_on(code("gfx11-generic"), card("gfx1151", 6, 3)));
  EXPECT_FALSE(runs_on(code("gfx9-generic"), card("gfx908")));
}

TEST(amdgcn_levels, the_more_specific_code_is_preferred) {
  EXPECT_TRUE(amdgcn_target.is_better(code("gfx942"), code("gfx9-4-generic:xnack-")));
  EXPECT_TRUE(amdgcn_target.is_better(code("gfx942:xnack-"), code("gfx942")));
  EXPECT_FALSE(amdgcn_target.is_better(code("gfx942"), code("gfx942")));
}

TEST(amdgcn_levels, the_remedy_names_the_flag) {
  const code_level built[] = {code("gfx900"), code("gfx11-generic")};
  EXPECT_EQ(amdgcn_target.why_none_runs(built, card("gfx90a:xnack-")),
            "has AMD GPU code for gfx900, gfx11-generic, but the card is gfx90a:xnack-: build with "
            "-fsycl-targets=amd_gpu_gfx90a");
  EXPECT_THAT(amdgcn_target.why_none_runs(built, card("gfx1100", 5, 7)),
              EndsWith("update ROCm, or build with -fsycl-targets=amd_gpu_gfx1100"));
  EXPECT_THAT(amdgcn_target.why_none_runs(built, card("gfx803")), EndsWith("which Falx cannot build for"));
}

} // namespace

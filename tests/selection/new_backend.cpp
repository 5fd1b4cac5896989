// A made-up back end and target, which selection and the tool know only by their descriptors. The target's levels must
// match exactly, and its GPUs have 64 lanes.

#include "cli/run.hpp"
#include "scene.hpp"
#include "selection/code_choice.hpp"
#include "selection/names.hpp"

#include <gmock/gmock.h>

using namespace falx::selection;
using falx::image::code_level;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

namespace {

constexpr auto wave = static_cast<falx::image::target>(200);
constexpr std::uint32_t acme_vendor_id = 0xac3e;

std::string level_name(std::uint32_t level) { return "w" + std::to_string(level); }

/// Code of a level that ends in 0 is generic: it runs on the whole family, but code for the very chip is better.
const falx::image::target_descriptor wave_target{
    .id = wave,
    .name = "wave",
    .code_name = "wave code",
    .summary_lists_levels = true,
    .runs_on = [](code_level code,
                  code_level gpu) { return code.level == gpu.level || code.level == gpu.level / 10 * 10; },
    .is_better = [](code_level left, code_level right) { return left.level % 10 != 0 && right.level % 10 == 0; },
    .level_name = level_name,
    .flag_for = [](code_level gpu) { return "acme:" + level_name(gpu.level); },
    .why_none_runs =
        [](std::span<const code_level> built, code_level gpu) {
          return "has wave code for " + level_name(built.front().level) + ", and not for " + level_name(gpu.level);
        }};

const backend_descriptor acme{.name = "acme",
                              .aliases = {"rocket"},
                              .plugin_name = "PI_ACME",
                              .sycl_backend = static_cast<sycl::backend>(200),
                              .listing_order = 15,
                              .types = {device_type::gpu},
                              .target = &wave_target,
                              .gpu_lanes_per_unit = [](const device_description&) { return 64U; },
                              .native_vendor_id = acme_vendor_id,
                              .vendor_variables = {"ACME_VISIBLE"},
                              .vendor_mask = {{"ACME_VISIBLE", [](const device_description& gpu) {
                                                 return uuid_text(gpu.uuid.value()).substr(0, 4);
                                               }}}};

const registry& with_acme() {
  static const registry known = [] {
    auto backends = falx::backends::registry().all();
    backends.push_back(&acme);
    std::vector targets(falx::image::all_targets().begin(), falx::image::all_targets().end());
    targets.push_back(&wave_target);
    return registry(backends, targets);
  }();
  return known;
}

/// The second card's level is left open.
backend_description two_cards() {
  return falx::cli::parse_machine(R"({"format": "falx-machine", "version": 1, "backends": [
    {"name": "Rocket", "platforms": [{"name": "Acme", "devices": [
      {"name": "W0", "type": "gpu", "vendor_id": 44094, "level": 942, "compute_units": 10, "clock_mhz": 1000,
       "uuid": "b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0"},
      {"name": "W1", "type": "gpu", "vendor_id": 44094, "compute_units": 5, "clock_mhz": 1000,
       "uuid": "b1b1b1b1b1b1b1b1b1b1b1b1b1b1b1b1"}]}]}]})",
                                  "", with_acme())
      .backends.at("acme");
}

struct acme_scene : scene {
  explicit acme_scene(const variable_map& variables = {}, const std::optional<std::string>& config_text = {})
      : scene(variables, config_text, with_acme()) {
    server.data.backends["acme"] = two_cards();
  }
};

} // namespace

TEST(a_new_back_end, is_listed_in_its_place_and_every_setting_knows_its_names) {
  EXPECT_EQ(acme_scene().visible(), "N0 N1 N2 N3 W0 W1 H C0 G0 G1 A0");
  const variable_map settings{{"FALX_DEVICE", "acme:1"},
                              {"ONEAPI_DEVICE_SELECTOR", "ext_oneapi_ACME:1"},
                              {"ACPP_VISIBILITY_MASK", "rocket:1"},
                              {"SYCL_DEVICE_FILTER", "rocket:gpu:1"},
                              {"SYCL_DEVICE_ALLOWLIST", "BackendName:acme,DeviceName:{{W1}}"}};
  for (const auto& one : settings) EXPECT_EQ(acme_scene({one}).choice(), "W1") << one.first;
  EXPECT_EQ(acme_scene({{"SYCL_BE", "PI_ACME"}}).visible(), "W0 W1 H");
  EXPECT_EQ(acme_scene({}, "ACME_VISIBLE=b1b1").settings.vendor_masks.size(), 1U);
  EXPECT_THAT(refusal([] { acme_scene({{"FALX_DEVICE", "acne"}}); }), HasSubstr("\"acme\"?"));
}

TEST(a_new_back_end, is_loaded_only_when_it_could_win) {
  acme_scene s({{"FALX_DEVICE", "cpu"}});
  EXPECT_EQ(s.choice(), "H");
  EXPECT_FALSE(s.devices.loaded(acme));
}

TEST(a_new_back_end, ranks_by_its_own_count_of_lanes) {
  EXPECT_THAT(acme_scene().record().devices.at(4).reason, HasSubstr("weaker than cuda:0: strength 640000 against"));
  acme_scene strong;
  strong.server.data.backends["acme"].platforms[0].devices[1].compute_units = 1000;
  EXPECT_EQ(strong.choice(), "W1");
}

TEST(a_new_back_end, keeps_its_cards_from_opencl_even_where_it_is_hidden) {
  acme_scene s({{"ONEAPI_DEVICE_SELECTOR", "opencl:*"}});
  s.server.opencl(1)[0].vendor_id = acme_vendor_id;
  s.server.opencl(1)[0].uuid = two_cards().platforms[0].devices[0].uuid;
  EXPECT_EQ(s.visible(), "C0 G1 A0");
  EXPECT_THAT(s.record().text, HasSubstr("same card as acme:0"));
}

TEST(a_new_back_end, hands_its_cards_to_a_command_through_its_own_mask) {
  acme_scene s;
  EXPECT_THAT(falx::cli::variables_for({s.devices.visible({.backend = &acme}).at(1)}, s.devices),
              ElementsAre(Pair("CUDA_VISIBLE_DEVICES", ""), Pair("ACME_VISIBLE", "b1b1"), Pair("FALX_DEVICE", "acme")));
}

TEST(a_new_target, decides_which_code_runs_and_which_is_better) {
  const auto cards = two_cards().platforms[0].devices;
  const auto level_for = [](const device_description& gpu, const std::vector<std::uint32_t>& levels) {
    falx::image::kernel kernel;
    for (const std::uint32_t level : levels) kernel.codes.push_back({wave, level});
    const falx::image::code* const best = best_code(kernel, gpu);
    return best == nullptr ? 0 : best->level;
  };
  EXPECT_EQ(level_for(cards[0], {906, 941, 950}), 0U);
  EXPECT_EQ(level_for(cards[0], {941, 940}), 940U);
  EXPECT_EQ(level_for(cards[0], {940, 942, 950}), 942U);
  EXPECT_EQ(level_for(cards[1], {906}), 906U);
}

TEST(a_new_target, words_the_remedy_for_a_card_without_code) {
  acme_scene older({{"FALX_DEVICE", "acme:0,cpu"}});
  older.images.add({.codes = {{falx::image::target::host}, {wave, 906}}});
  EXPECT_EQ(older.choice(), "H");
  EXPECT_THAT(older.record().text,
              AllOf(HasSubstr("has wave code for w906, and not for w942"), HasSubstr("built for host, wave (w906)")));

  acme_scene none({{"FALX_DEVICE", "acme:0,cpu"}});
  none.images.add({.codes = {{falx::image::target::host}}});
  EXPECT_THAT(none.record().warnings, ElementsAre(HasSubstr("has no wave code: build with -fsycl-targets=acme:w942")));
}

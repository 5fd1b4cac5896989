// What the HIP back end says of cards, of ROCm's masks, and of a machine on which it finds none.

#include "backends/hip/diagnosis.hpp"
#include "fixture.hpp"
#include "image/amdgcn_levels.hpp"
#include "selection/architecture.hpp"
#include "selection/names.hpp"

#include <filesystem>
#include <fstream>
#include <set>

namespace falx::backends {
namespace {

using selection::device_description;
using sycl::ext::oneapi::experimental::architecture;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<device_description> cards_with(const variables& given) {
  const discovery found = discover_with(given);
  return found.description.platforms.empty() ? std::vector<device_description>{}
                                             : found.description.platforms[0].devices;
}

std::string problem_with(const variables& given) {
  const auto problems = discover_with(given).description.problems;
  return problems.empty() ? "" : problems[0].what + "; " + problems[0].remedy;
}

bool has(const device_description& card, sycl::aspect which) { return (card.aspects & image::bit(which)) != 0; }

TEST(hip_discovery, describes_each_card_and_creates_nothing_on_it) {
  const discovery found = discover_with();
  const auto& cards = found.description.platforms.at(0).devices;
  EXPECT_EQ(stand_in_hip::live_objects(), 0);
  EXPECT_EQ(cards.at(0).target->level_name(cards[0].level), "gfx90a:sramecc+:xnack-");
  EXPECT_EQ(selection::architecture_of(cards[0]), architecture::amd_gpu_gfx90a);
  EXPECT_EQ(selection::architecture_of(cards.at(1)), architecture::amd_gpu_gfx1100);
  EXPECT_EQ(cards[0].limits.sub_group_sizes.front(), 64U);
  EXPECT_EQ(cards[1].limits.sub_group_sizes.front(), 32U);
  EXPECT_EQ(cards[1].pci_address, "0000:41:00.0");
  EXPECT_EQ(selection::uuid_text(cards[1].uuid.value()), "d1d1d1d1-d1d1-d1d1-0000-000000000000");
  EXPECT_EQ(cards[1].driver_version, "HIP 7.0");
  EXPECT_EQ(cards[1].isa_version, image::amdgcn_generic_version);
  EXPECT_TRUE(has(cards[0], sycl::aspect::usm_atomic_shared_allocations));
  EXPECT_FALSE(has(cards[0], sycl::aspect::usm_system_allocations));
  EXPECT_TRUE(has(cards_with({{"STAND_IN_HIP_GPUS", "gfx942:xnack+"}}).at(0), sycl::aspect::usm_system_allocations));
}

TEST(hip_discovery, knows_an_apu_even_where_rocm_5_does_not) {
  const auto cards = cards_with({{"STAND_IN_HIP_GPUS", "gfx1036,gfx1030"}, {"STAND_IN_HIP_VERSION", "50221153"}});
  EXPECT_TRUE(cards.at(0).integrated && !cards.at(1).integrated);
  EXPECT_FALSE(cards[1].uuid || has(cards[1], sycl::aspect::usm_atomic_host_allocations));
  EXPECT_EQ(cards[1].driver_version, "HIP 5.2");
  EXPECT_EQ(cards[1].isa_version, image::amdgcn_plain_version);
}

TEST(hip_discovery, drops_a_card_that_falx_has_no_code_for_unless_its_version_is_overridden) {
  EXPECT_THAT(cards_with({{"STAND_IN_HIP_GPUS", "gfx803"}}).at(0).unusable, HasSubstr("no code for gfx803"));
  EXPECT_THAT(cards_with({{"STAND_IN_HIP_GPUS", "Vega"}}).at(0).unusable, HasSubstr("no code for Vega"));
  const variables overridden{{"STAND_IN_HIP_GPUS", "gfx1012"}, {"HSA_OVERRIDE_GFX_VERSION", "10.3.0"}};
  EXPECT_EQ(cards_with(overridden).at(0).unusable, "");
  EXPECT_EQ(selection::architecture_of(cards_with(overridden).at(0)), architecture::amd_gpu_gfx1030);
  EXPECT_THAT(discover_with(overridden).description.vendor_masks, ElementsAre("HSA_OVERRIDE_GFX_VERSION=10.3.0"));
  for (const char* typed : {"gfx1030", "10.3", "10.3.0\r", "\"10.3.0\"", ""})
    EXPECT_THAT(problem_with({{"HSA_OVERRIDE_GFX_VERSION", typed}}), HasSubstr("refuses HSA_OVERRIDE_GFX_VERSION"));
}

TEST(hip_discovery, reports_the_masks_that_count) {
  const auto masks_with = [](const variables& given) { return discover_with(given).description.vendor_masks; };
  EXPECT_THAT(masks_with({{"CUDA_VISIBLE_DEVICES", "1"}}), ElementsAre("CUDA_VISIBLE_DEVICES=1"));
  EXPECT_THAT(masks_with({{"CUDA_VISIBLE_DEVICES", "1"}, {"HIP_VISIBLE_DEVICES", "0"}, {"ROCR_VISIBLE_DEVICES", "1"}}),
              ElementsAre("ROCR_VISIBLE_DEVICES=1", "HIP_VISIBLE_DEVICES=0"));
  for (const char* none : {"", "-1", "NoDevFiles"}) {
    EXPECT_THAT(cards_with({{"ROCR_VISIBLE_DEVICES", none}}), IsEmpty());
    EXPECT_EQ(problem_with({{"HIP_VISIBLE_DEVICES", none}}), "");
  }
  EXPECT_EQ(problem_with({{"HIP_VISIBLE_DEVICES", "1,1,0,"}}), "");
  EXPECT_THAT(problem_with({{"HIP_VISIBLE_DEVICES", "0, 1"}}),
              AllOf(HasSubstr("ends at \" 1\""), HasSubstr("no spaces")));
  EXPECT_THAT(problem_with({{"HIP_VISIBLE_DEVICES", "0,1"}, {"ROCR_VISIBLE_DEVICES", "1"}}),
              HasSubstr("only the GPUs that ROCR_VISIBLE_DEVICES leaves"));
  EXPECT_THAT(problem_with({{"CUDA_VISIBLE_DEVICES", "0,3"}}), HasSubstr("while HIP_VISIBLE_DEVICES is unset"));
}

TEST(hip_discovery, each_cards_mask_entry_shows_that_card_alone_however_the_masks_compose) {
  const variables settings[] = {{},
                                {{"ROCR_VISIBLE_DEVICES", "3,GPU-d0,1"}},
                                {{"HIP_VISIBLE_DEVICES", "2,2,1"}},
                                {{"CUDA_VISIBLE_DEVICES", "3,1"}},
                                {{"ROCR_VISIBLE_DEVICES", "3,1,2"}, {"HIP_VISIBLE_DEVICES", "2,GPU-d3,1"}}};
  for (const char* partitions : {"0", "1"})
    for (variables given : settings) {
      const variables machine{{"STAND_IN_HIP_GPUS", "gfx942,gfx1030,gfx1036,gfx942"},
                              {"STAND_IN_HIP_PARTITIONS", partitions}};
      given.insert(machine.begin(), machine.end());
      std::set<std::optional<selection::uuid>> uuids;
      for (const device_description& card : cards_with(given)) {
        variables handed = machine;
        handed["ROCR_VISIBLE_DEVICES"] = card.mask_entry;
        EXPECT_THAT(cards_with(handed),
                    ElementsAre(testing::Field(&device_description::pci_address, card.pci_address)));
        EXPECT_TRUE(!card.uuid || uuids.insert(card.uuid).second);
      }
    }
  EXPECT_EQ(cards_with({}).at(1).mask_entry, "GPU-d1d1d1d1d1d1d1d1");
}

TEST(hip_discovery, a_card_that_fails_is_lost_alone) {
  stand_in_hip::fail("hipDeviceTotalMem@1");
  const discovery found = discover_with();
  stand_in_hip::fail("");
  EXPECT_EQ(found.devices.at(0).at(0)->interop().native_device(), 1U);
  EXPECT_THAT(found.description.problems.at(0).what, HasSubstr("hipDeviceTotalMem failed with hipErrorUnknown"));
}

TEST(hip_diagnosis, reads_the_kernels_list_of_gpus) {
  const std::filesystem::path root = testing::TempDir() + "falx-kfd-" + std::to_string(getpid());
  const auto nodes = root / "sys/class/kfd/kfd/topology/nodes";
  for (const auto& [node, version] : {std::pair{"0", 0}, {"1", 90010}, {"2", 110501}}) {
    std::filesystem::create_directories(nodes / node);
    std::ofstream(nodes / node / "properties")
        << "simd_count 4\ngfx_target_version " << version << "\nvendor_id 4098\n";
  }
  const hip::system_facts facts = hip::inspect_system(root);
  std::filesystem::remove_all(root);
  EXPECT_THAT(facts.processors, ElementsAre(0x90a, 0x1151));
  EXPECT_FALSE(facts.kfd_exists);
}

TEST(hip_diagnosis, gives_the_remedy_for_a_runtime_that_finds_no_gpu) {
  const auto told = [](const hip::system_facts& system, bool card_on_bus = false, const char* mask = nullptr) {
    const hip::masks given([&](std::string_view name) { return name == "HIP_VISIBLE_DEVICES" ? mask : nullptr; });
    const selection::driver_problem problem = hip::diagnose_start({"hipErrorNoDevice", card_on_bus}, given, system);
    return (problem.hardware_present ? "present: " : "absent: ") + problem.what + "; " + problem.remedy;
  };
  EXPECT_THAT(told({{0x90a}, true, "/dev/kfd"}, true, "0"),
              AllOf(HasSubstr("present: no permission to open /dev/kfd"), HasSubstr("join the group")));
  EXPECT_THAT(told({{0x90a}, false}), HasSubstr("--device /dev/kfd"));
  EXPECT_THAT(told({{0x90a}, true}, true, "0\r"), HasSubstr("present: HIP_VISIBLE_DEVICES ends at"));
  EXPECT_THAT(told({{0x1201}, true}), HasSubstr("present: HIP does not take the gfx1201 GPU"));
  EXPECT_THAT(told({}, true), HasSubstr("modprobe amdgpu"));
  EXPECT_THAT(told({}, false, "0"), HasSubstr("absent: the HIP runtime finds no GPU"));
  EXPECT_FALSE(hip::diagnose_missing_kfd({}).hardware_present);
  EXPECT_TRUE(hip::diagnose_library("no such file", {{0x90a}}).hardware_present);
  EXPECT_FALSE(hip::diagnose_library("no such file", {{0x803}}).hardware_present);
}

} // namespace
} // namespace falx::backends

// The decision, on described machines.

#include "image/ptx_abi.hpp"
#include "scene.hpp"
#include "selection/code_choice.hpp"
#include "selection/sub_group_sizes.hpp"
#include "selection/warnings.hpp"

#include <gmock/gmock.h>

#include <set>

using namespace falx::selection;
using falx::verdict;
using falx::image::target;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

const request gpus = devices_matching("gpu_selector_v", {.type = device_type::gpu});
const request cpus = devices_matching("cpu_selector_v", {.type = device_type::cpu});
const falx::image::code cpu_code{target::host};
const falx::image::code spirv_code{target::spirv, 12};

std::string outcome_of(const selection_case& row) try {
  scene s(row.variables, row.config_text);
  if (row.filter) {
    const std::string name = s.choice(parse_filter_selector(setting("filter_selector", *row.filter), s.settings.known));
    return name.starts_with("errc") ? name : "selects " + name;
  }
  const std::string chosen = s.choice();
  return "visible " + s.visible() + "; default " + chosen;
} catch (const sycl::exception& error) {
  return error.code() == sycl::errc::invalid ? "errc::invalid" : error.what();
}

std::string visible_with(const variable_map& variables) { return scene(variables).visible(); }

std::string loaded_by(const variable_map& variables, const std::optional<request>& wanted = {}) {
  scene s(variables);
  s.choice(wanted.value_or(s.default_request()));
  return s.server.loaded;
}

struct fake_claims : claims {
  bool holds(const std::string& key) override { return own.contains(key); }
  bool take(const std::string& key) override { return !others.contains(key.substr(0, 2)) && own.insert(key).second; }
  std::string holder(const std::string& key) override { return others.contains(key.substr(0, 2)) ? "process 7" : ""; }

  std::set<std::string> own;
  std::set<std::string> others; ///< The first bytes of UUIDs.
};

} // namespace

TEST(cases, every_row_of_the_table_holds) {
  const auto rows = read_cases();
  ASSERT_GT(rows.size(), 100U);
  for (const selection_case& row : rows) EXPECT_EQ(outcome_of(row), row.expected) << row.line;
}

TEST(cases, the_top_score_is_the_choice_and_the_tools_agree_with_a_lazy_program) {
  for (const selection_case& row : read_cases()) {
    if (row.expected == "errc::invalid") continue;
    scene lazy(row.variables, row.config_text);
    const auto* const chosen = decide(lazy.now(), lazy.default_request()).chosen;
    scene s(row.variables, row.config_text);
    const falx::explanation record = s.record();
    EXPECT_EQ(record.chosen, chosen == nullptr ? "" : chosen->id) << row.line;
    for (const auto& device : record.devices) EXPECT_NE(device.reason, "") << row.line;

    for (const request& wanted : {s.default_request(), gpus, cpus}) {
      const auto* const best = decide(s.now(), wanted).chosen;
      const int top = best == nullptr ? 0 : score(s.now(), wanted, *best);
      for (const auto* device : s.devices.visible())
        if (device != best) EXPECT_LT(score(s.now(), wanted, *device), top) << row.line;
    }
  }
}

TEST(ranking, classes_come_before_strength) {
  scene s({{"ONEAPI_DEVICE_SELECTOR", "!cuda"}});
  s.server.opencl(1)[0].integrated = true;
  s.server.opencl(1)[1].compute_units = 1;
  s.server.opencl(0)[0].compute_units = s.server.opencl(2)[0].compute_units = 100000;
  s.devices.load_all();
  std::vector<std::string> order;
  for (const auto* device : ranked_matches(s.now(), any_device(), 0)) order.push_back(device->description->name);
  EXPECT_THAT(order, ElementsAre("G1", "G0", "H", "C0", "A0"));
}

TEST(ranking, a_stronger_model_wins_and_takes_every_rank) {
  scene s({{"LOCAL_RANK", "1"}});
  s.server.cuda()[2].compute_units = 144;
  EXPECT_EQ(s.choice(), "N2");
  EXPECT_THAT(s.record().devices[0].reason, HasSubstr("weaker than cuda:2"));
}

TEST(ranking, gpus_of_one_name_tie_whatever_their_clocks) {
  scene s;
  for (auto& gpu : s.server.cuda()) gpu.name = "H100";
  s.server.cuda()[0].clock_mhz = 1000;
  s.server.cuda()[3].memory_bytes += 4096;
  EXPECT_EQ(s.record().chosen, "cuda:0");
}

TEST(ranking, ranks_spread_only_over_the_gpus_that_tie_for_best) {
  for (const auto& [rank, name] : variable_map{{"0", "N1"}, {"1", "N3"}, {"2", "N1"}}) {
    scene s({{"PALS_LOCAL_RANKID", rank}});
    s.server.cuda()[0].compute_units = s.server.cuda()[2].compute_units = 20;
    EXPECT_EQ(s.choice(), name);
    EXPECT_EQ(s.choice(gpus), name);
    EXPECT_EQ(s.choice(cpus), "H");
  }
}

TEST(ranking, a_local_rank_of_minus_one_is_passed_over) {
  for (const char* name : {"LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"})
    for (const char* value : {"-1", " '-1'\r", "-01"}) {
      scene s({{name, value}});
      EXPECT_EQ(s.choice(), "N0");
      EXPECT_THAT(s.record().ignored_settings, ElementsAre(HasSubstr("not distributed")));
    }
  EXPECT_EQ(scene({{"LOCAL_RANK", "-1"}, {"OMPI_COMM_WORLD_LOCAL_RANK", "2"}}).choice(), "N2");
  EXPECT_THAT(refusal([] { scene({{"LOCAL_RANK", "-2"}}); }), HasSubstr("LOCAL_RANK=-2"));
}

TEST(ranking, ranks_that_would_share_one_of_several_gpus_are_told) {
  const auto warnings = [](const variable_map& variables) { return scene(variables).record().warnings; };
  for (const char* name : {"PMI_RANK", "PMIX_RANK", "RANK", "SLURM_PROCID", "OMPI_COMM_WORLD_RANK"})
    EXPECT_THAT(warnings({{name, " 3"}}), ElementsAre(HasSubstr(name + std::string("=3 but no local rank"))));
  EXPECT_THAT(warnings({{"PMI_RANK", "3"}, {"SLURM_LOCALID", "0"}, {"SLURM_PROCID", "0"}}),
              ElementsAre(HasSubstr("takes cuda:0 of 4")));
  const variable_map settled{
      {"MPI_LOCALRANKID", "1"}, {"FALX_RANK_MAPPING", "off"}, {"ONEAPI_DEVICE_SELECTOR", "cuda:2"}};
  for (const auto& other : settled) EXPECT_THAT(warnings({{"PMI_RANK", "3"}, other}), ElementsAre());
  for (const char* device : {"cuda:1", "gpu:free", "cpu"})
    EXPECT_THAT(warnings({{"PMI_RANK", "3"}, {"FALX_DEVICE", device}}), ElementsAre());
  EXPECT_THAT(warnings({{"PMI_RANK", "5"}, {"SLURM_LOCALID", "1"}, {"SLURM_PROCID", "5"}}), ElementsAre());
  for (const char* value : {"0", "-1", "colonel"}) EXPECT_THAT(warnings({{"RANK", value}}), ElementsAre());
}

TEST(ranking, a_request_steers_only_the_default) { EXPECT_EQ(scene({{"FALX_DEVICE", "cpu"}}).choice(gpus), "N0"); }

TEST(images, a_gpu_without_code_is_never_the_default_and_one_line_says_why) {
  scene s;
  s.images.add({.name = "k", .codes = {cpu_code}});
  EXPECT_EQ(s.choice(), "H");
  EXPECT_EQ(s.choice(gpus), "N0");
  const auto record = s.record();
  EXPECT_EQ(record.devices[0].verdict, verdict::no_code);
  EXPECT_THAT(record.warnings,
              ElementsAre(AllOf(HasSubstr("cuda:0 (N0)"), HasSubstr("-fsycl-targets=nvptx64-nvidia-cuda"))));
}

TEST(level_zero, asking_for_it_says_to_ask_for_opencl_only_if_there_is_an_intel_gpu) {
  const auto advice = HasSubstr("uses G0 through opencl; ask for opencl in place of level_zero");
  for (const auto& [name, value] : variable_map{{"FALX_DEVICE", "ze:0"},
                                                {"ONEAPI_DEVICE_SELECTOR", "level_zero:gpu"},
                                                {"SYCL_BE", "PI_LEVEL_ZERO"},
                                                {"SYCL_DEVICE_ALLOWLIST", "BackendName:level_zero"}}) {
    EXPECT_THAT(scene({{name, value}}).record().text, advice) << name;
    scene without({{name, value}});
    without.server.opencl(1).clear();
    EXPECT_THAT(without.record().text, testing::Not(HasSubstr("ask for opencl"))) << name;
  }
  EXPECT_THAT(scene({{"FALX_DEVICE", "level_zero,cpu"}}).record().warnings, ElementsAre(advice));
  scene masked({{"ONEAPI_DEVICE_SELECTOR", "level_zero:*"}});
  EXPECT_THAT(unmatched_settings(masked.devices), ElementsAre(advice));
  EXPECT_THAT(scene().record().text, testing::Not(HasSubstr("level_zero")));
}

TEST(images, a_type_selector_ranks_a_gpu_without_code_last) {
  scene s;
  s.images.add({.codes = {cpu_code, spirv_code}});
  EXPECT_EQ(s.choice(gpus), "G0");
  EXPECT_THAT(s.record().warnings, IsEmpty());
}

TEST(images, ptx_newer_than_the_card_names_the_flag_for_that_card) {
  scene s({{"FALX_DEVICE", "cuda"}});
  s.images.add({.codes = {cpu_code, {target::ptx, 100}}});
  EXPECT_EQ(s.choice(), "errc::runtime");
  EXPECT_THAT(s.record().text, HasSubstr("-fsycl-targets=nvidia_gpu_sm_90"));
}

TEST(images, code_for_some_kernels_ranks_below_code_for_all_and_above_none) {
  for (const auto& [wanted, name] : variable_map{{"", "H"}, {"gpu", "G0"}}) {
    scene s({{"FALX_DEVICE", wanted}});
    s.images.add({.name = "plain", .codes = {cpu_code, spirv_code}});
    s.images.add({.name = "intrinsics", .codes = {cpu_code}, .omissions = {{target::spirv, "it uses x86"}}});
    EXPECT_EQ(s.choice(), name);
    EXPECT_THAT(s.record().text, HasSubstr("1 of the program's 2 kernels; intrinsics could not be compiled to SPIR-V"));
  }
}

TEST(ranking, an_older_program_is_told_to_rebuild_for_a_sub_group_size_that_is_new) {
  const falx::image::kernel older{
      .required_sub_group_size = 16,
      .omissions = {{target::ptx, "it requires sub-groups of 16, and NVIDIA GPUs have 32"}}};
  device_description gpu{.target = &falx::image::ptx_target};
  EXPECT_THAT(why_no_code(older, gpu), HasSubstr("could not be compiled to PTX"));
  gpu.limits.sub_group_sizes = {32, 16, 8};
  EXPECT_THAT(why_no_code(older, gpu), HasSubstr("no PTX for sub-groups of 16: build it again"));
}

TEST(sub_group_sizes, parts_of_a_warp_are_listed_unless_no_kernel_that_requires_one_has_a_body) {
  using falx::image::kernel;
  const auto ptx_kernel = [](std::uint32_t size, bool is_compiled_out) {
    const falx::image::ptx_flags flags{.is_compiled_out = is_compiled_out};
    return kernel{.required_sub_group_size = size, .codes = {{.target = target::ptx, .flags = flags.encode()}}};
  };
  const auto listed = [](const falx::image::target_descriptor& runs, const std::vector<kernel>& kernels) {
    const device_description device{.limits = {.sub_group_sizes = {32, 16, 8}}, .target = &runs};
    return listed_sub_group_sizes(device, [&](const auto& visit) { std::ranges::for_each(kernels, visit); }).size();
  };
  const auto& ptx = falx::image::ptx_target;
  const kernel left_out{.required_sub_group_size = 16};
  EXPECT_EQ(listed(ptx, {}), 3);
  EXPECT_EQ(listed(ptx, {ptx_kernel(0, true), ptx_kernel(32, true), {.required_sub_group_size = 64}}), 3);
  EXPECT_EQ(listed(ptx, {ptx_kernel(16, true), ptx_kernel(8, false)}), 3);
  EXPECT_EQ(listed(ptx, {ptx_kernel(16, true), ptx_kernel(32, false)}), 1);
  EXPECT_EQ(listed(ptx, {left_out}), 1);
  EXPECT_EQ(listed(falx::image::spirv_target, {left_out}), 3);
}

TEST(ranking, a_kernel_that_no_target_takes_rules_out_no_device) {
  scene s(variable_map{{"FALX_DEVICE", "cpu"}});
  s.images.add({.name = "sub_groups_of_three", .required_sub_group_size = 3});
  EXPECT_EQ(s.choice(), "H");
}

TEST(warnings, asking_for_the_cpu_or_hiding_the_gpus_is_no_fall_back) {
  for (const variable_map& variables :
       {variable_map{{"FALX_DEVICE", "cpu,gpu"}}, {{"ONEAPI_DEVICE_SELECTOR", "*:cpu"}}}) {
    scene s(variables);
    s.images.add({.codes = {cpu_code}});
    EXPECT_THAT(s.record().warnings, IsEmpty());
  }
}

TEST(warnings, a_broken_driver_is_told_only_where_its_card_is_present) {
  for (const bool present : {false, true}) {
    scene s({{"FALX_DEVICE", "cuda,cpu"}});
    s.server.data.backends["cuda"] = {.problems = {{"no driver", "install it", present}}};
    EXPECT_EQ(s.choice(), "H");
    EXPECT_EQ(s.record().warnings.size(), present ? 1U : 0U);
  }
}

TEST(warnings, a_mask_that_leaves_only_the_host_says_what_is_there) {
  EXPECT_THAT(scene({{"ACPP_VISIBILITY_MASK", "cuda:9"}}).record().warnings,
              ElementsAre(AllOf(HasSubstr("ACPP_VISIBILITY_MASK=cuda:9 matches no device"), HasSubstr("cuda:3 (N3)"))));
}

TEST(loading, only_the_back_ends_that_could_win_are_read) {
  EXPECT_EQ(loaded_by({}), "cho");
  EXPECT_EQ(loaded_by({}, cpus), "-h-");
  EXPECT_EQ(loaded_by({}, devices_matching("", {.required = falx::image::bit(sycl::aspect::cpu)})), "-h-");
  for (const char* wanted : {"cpu", "host", "cpu,gpu", "cpu:0", "cpu:free"})
    EXPECT_EQ(loaded_by({{"FALX_DEVICE", wanted}}), "-h-");
  EXPECT_EQ(loaded_by({{"FALX_DEVICE", "cuda:1,cpu"}}), "c--");
  EXPECT_EQ(loaded_by({{"ONEAPI_DEVICE_SELECTOR", "*:cpu"}}), "-h-");
  EXPECT_EQ(loaded_by({{"ONEAPI_DEVICE_SELECTOR", "!cuda:*"}}), "-ho");
  EXPECT_EQ(loaded_by({{"SYCL_DEVICE_ALLOWLIST", "DeviceType:cpu"}}), "-h-");
  EXPECT_EQ(loaded_by({{"ACPP_VISIBILITY_MASK", "omp"}}), "-h-");
}

TEST(listing, a_second_route_is_dropped_even_where_it_takes_spirv_and_cuda_is_hidden) {
  scene s({{"ONEAPI_DEVICE_SELECTOR", "opencl:*"}});
  for (auto& gpu : s.server.opencl(3)) gpu.unusable.clear();
  s.server.opencl(3)[1].uuid.reset();
  s.server.opencl(3)[1].pci_address = "0000:11:00.0";
  s.server.cuda()[3].unusable = "too old";
  EXPECT_EQ(s.visible(), "C0 G0 G1 A0 N3");
}

TEST(listing, every_printed_id_pastes_into_each_variable) {
  scene all;
  for (const auto* device : all.devices.visible()) {
    const std::string& name = device->description->name;
    for (const char* variable : {"FALX_DEVICE", "ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_FILTER"})
      EXPECT_EQ(scene({{variable, device->id}}).choice(), name);
    EXPECT_THAT(visible_with({{"ACPP_VISIBILITY_MASK", device->id}}), HasSubstr(name));
  }
  EXPECT_EQ(scene({{"ONEAPI_DEVICE_SELECTOR", "*:*.*"}, {"FALX_DEVICE", "opencl:2.1"}}).choice(), "G1.1");
  EXPECT_EQ(visible_with({{"SYCL_DEVICE_FILTER", "opencl:2.1"}}), "G1.1");
}

TEST(listing, sub_devices_follow_their_parents_through_the_masks) {
  EXPECT_EQ(visible_with({{"ONEAPI_DEVICE_SELECTOR", "opencl:*.*;!opencl:1"}}), "G1.0 G1.1");
  EXPECT_EQ(visible_with({{"ONEAPI_DEVICE_SELECTOR", "opencl:1,1.1"}}), "G0 G0.1");
  EXPECT_EQ(visible_with({{"ONEAPI_DEVICE_SELECTOR", "opencl:*.*"}, {"ACPP_VISIBILITY_MASK", "ocl:2"}}), "G1.0 G1.1");
  EXPECT_EQ(visible_with({{"ONEAPI_DEVICE_SELECTOR", "cuda:0.*"}}), "none");
  scene deep({{"ONEAPI_DEVICE_SELECTOR", "opencl:1.*.0"}});
  deep.server.opencl(1)[0].parts[1].parts = {{.name = "slice"}, {.name = "other"}};
  EXPECT_EQ(deep.record().chosen, "opencl:1.1.0");
  EXPECT_EQ(deep.visible(), "slice");
}

TEST(listing, a_visibility_condition_counts_within_its_platform) {
  EXPECT_EQ(visible_with({{"ACPP_VISIBILITY_MASK", "ocl:1.1"}}), "H G1");
  EXPECT_EQ(visible_with({{"ACPP_VISIBILITY_MASK", "ocl:*.0"}}), "H C0 G0 A0");
  EXPECT_EQ(visible_with({{"ACPP_VISIBILITY_MASK", "ocl:graphics.*,a0;cuda:n2"}}), "N2 H G0 G1 A0");
}

TEST(listing, the_allowlist_reads_each_key) {
  EXPECT_EQ(visible_with({{"SYCL_DEVICE_ALLOWLIST", "DriverVersion:{{\\d{4}\\.\\d{1}}}|PlatformVersion:{{.*1\\.2}}"}}),
            "C0 A0");
  EXPECT_EQ(visible_with({{"SYCL_DEVICE_ALLOWLIST", "PlatformName:{{(?!.*CPU)Intel.{1,20}}}"}}), "G0 G1");
  EXPECT_EQ(visible_with({{"SYCL_DEVICE_ALLOWLIST", "DeviceName:{{g0}}"}}), "none");
}

TEST(free, takes_the_best_unclaimed_device_and_keeps_to_it) {
  fake_claims board;
  board.others = {"a0", "a1"};
  scene s({{"FALX_DEVICE", "gpu:free"}});
  s.board = &board;
  EXPECT_EQ(s.choice(), "N2");
  EXPECT_EQ(s.record().devices[1].reason, "claimed by process 7");
  board.others.clear();
  EXPECT_EQ(s.choice(), "N2");
  EXPECT_EQ(board.own.size(), 1U);
}

TEST(free, keeps_to_a_later_alternative_once_it_has_claimed_there) {
  fake_claims board;
  board.others = {"a0"};
  scene s({{"FALX_DEVICE", "cuda:0:free,cuda:3:free"}});
  s.board = &board;
  EXPECT_EQ(s.choice(), "N3");
  board.others.clear();
  EXPECT_EQ(s.choice(), "N3");
}

// Real programs, and the falx tool, choosing devices through the stand-in drivers.

#include "process.hpp"

#include <gmock/gmock.h>

#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/file.h>

#include <deque>
#include <set>

using falx::selection::terms;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::UnorderedElementsAre;

namespace {

const variable_map free_gpu{{"FALX_DEVICE", "cuda:free"}};

/// The GPUs on which the CUDA driver opened a context.
std::string contexts_of(const outcome& ran) {
  std::string opened;
  for (const std::string_view line : terms(ran.cuda_calls, '\n'))
    if (line.find(" context ") != line.npos) opened += line.back();
  return opened;
}

/// Adds AMD cards to the server: an APU, and three like cards that are weaker than NVIDIA's and have no UUIDs.
variable_map with_amd_cards(variable_map variables = {}) {
  variables.insert({"STAND_IN_HIP_GPUS", "gfx1036,gfx1030,gfx1030,gfx1030"});
  return variables;
}

variable_map amd_only(variable_map variables = {}) {
  variables.insert({{"STAND_IN_CUDA_GPUS", "0"}, {"STAND_IN_OPENCL", "cpu"}});
  return with_amd_cards(variables);
}

outcome run_ranks(command_line words) {
  words.insert(words.begin(), {MPIRUN, "-n", "4"});
  return run(words, {{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                     {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                     {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                     {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
                     {"OMPI_MCA_plm_rsh_agent", "false"},
                     {"HWLOC_COMPONENTS", "-opencl,-cuda,-gl"}});
}

/// Claims are the whole machine's, so two builds' tests take turns.
const int turn = flock(open(testing::TempDir().c_str(), O_RDONLY | O_CLOEXEC), LOCK_EX);

} // namespace

TEST(programs, every_row_of_the_table_holds_through_the_drivers) {
  const scratch_folder folder;
  for (selection_case row : read_cases()) {
    // The stand-in gives its four GPUs one name, as a real driver does.
    if (row.line.find("N2}}") != std::string::npos) continue;
    if (row.config_text) row.variables["SYCL_CONFIG_FILE_NAME"] = folder.write("sycl.conf", *row.config_text);
    const outcome ran = run({PROBE, row.filter ? "filter=" + *row.filter : "row"}, row.variables);
    EXPECT_EQ(ran.out, row.expected + "\n") << row.line;
    EXPECT_EQ(contexts_of(ran), "") << row.line;
    EXPECT_THAT(ran.opencl_calls, Not(HasSubstr("clCreateContext"))) << row.line;
  }
}

TEST(programs, four_ranks_take_four_gpus) {
  if (std::string_view(MPIRUN).ends_with("NOTFOUND")) GTEST_SKIP() << "there is no mpirun";
  // No rank may end, and so free its GPU, before each has one.
  const scratch_folder arrivals;
  const char* const stay = R"("$0" queue; : >"$1/$$"; until [ $(ls "$1" | wc -l) = 4 ]; do sleep 0.05; done)";
  for (const command_line& words :
       {command_line{PROBE, "queue"}, {FALX, "run", "--", "sh", "-c", stay, PROBE, arrivals.path}}) {
    const outcome ran = run_ranks(words);
    EXPECT_THAT(terms(ran.out, '\n'), UnorderedElementsAre("N0", "N1", "N2", "N3")) << ran.errors;
    EXPECT_THAT(contexts_of(ran), UnorderedElementsAre('0', '1', '2', '3'));
  }
}

TEST(programs, a_process_opens_only_the_gpu_that_it_uses) {
  EXPECT_EQ(contexts_of(run({PROBE, "row", "queue"}, {{"SLURM_LOCALID", "2"}})), "2");
  EXPECT_EQ(contexts_of(run({PROBE, "queue"}, {{"FALX_DEVICE", "cuda:3"}})), "3");
}

TEST(programs, asking_for_the_cpu_loads_no_driver) {
  for (const outcome& ran : {run({PROBE, "cpu"}), run({PROBE, "set=cpu", "queue"}), run({PROBE, "request=cpu,gpu"}),
                             run({PROBE, "queue"}, {{"FALX_DEVICE", "cpu"}, {"FALX_EXPLAIN", "1"}}),
                             run({PROBE, "queue"}, {{"ONEAPI_DEVICE_SELECTOR", "*:cpu"}}),
                             run({PROBE, "row", "gpu"}, {{"ACPP_VISIBILITY_MASK", "omp"}})}) {
    EXPECT_THAT(ran.out, HasSubstr("H"));
    EXPECT_EQ(ran.cuda_calls + ran.opencl_calls + ran.hip_calls, "");
  }
}

TEST(programs, a_broken_driver_leaves_the_other_devices_working) {
  EXPECT_EQ(run({PROBE, "row", "queue"}, {{"STAND_IN_CUDA_FAIL", "cuInit=803"}}).out,
            "visible H C0 G0 G1 A0; default G0\nG0\n");
  EXPECT_EQ(run({PROBE, "row", "queue"}, {{"STAND_IN_OPENCL", "broken,cpu"}}).out,
            "visible N0 N1 N2 N3 H C0; default N0\nN0\n");
  const outcome listed = run({FALX, "ls"}, {{"STAND_IN_CUDA_FAIL", "cuInit=803"}});
  EXPECT_EQ(listed.status, 0);
  EXPECT_THAT(listed.out, AllOf(HasSubstr("MISMATCH"), HasSubstr("remedy:")));
}

TEST(programs, a_jetsons_gpu_is_chosen_and_claimed_without_a_pci_address) {
  const variable_map jetson{{"STAND_IN_CUDA_MACHINE", "orin"}, {"STAND_IN_CUDA_GPUS", "1"}, {"STAND_IN_OPENCL", "cpu"}};
  EXPECT_THAT(run({FALX, "ls"}, jetson).out, AllOf(HasSubstr("cuda:0"), Not(HasSubstr("0000:"))));
  EXPECT_THAT(run({FALX, "explain"}, jetson).out, HasSubstr("chosen: an integrated GPU"));
  EXPECT_EQ(run({FALX, "run", "--", PROBE, "queue"}, jetson).out, "N0\n");
}

TEST(programs, a_vendors_mask_is_reported_and_not_applied_again) {
  const scratch_folder folder;
  const outcome ran = run({PROBE, "request=cuda:1"}, {{"CUDA_VISIBLE_DEVICES", "1,3"}, {"FALX_EXPLAIN", "1"}});
  EXPECT_EQ(ran.out, "N3\n");
  EXPECT_THAT(ran.errors, HasSubstr("CUDA_VISIBLE_DEVICES=1,3"));
  EXPECT_EQ(run({PROBE, "default"}, {{"SYCL_CONFIG_FILE_NAME", folder.write("c", "cuda_visible_devices=2")}}).out,
            "N2\n");
}

TEST(programs, the_call_beats_the_environment_and_scores_follow_it) {
  EXPECT_EQ(
      run({PROBE, "scores", "set=acc", "default", "scores", "set=", "default", "gpu"}, {{"FALX_DEVICE", "cuda:2"}}).out,
      "N2\nA0\nA0\nN2\nN0\n");
}

TEST(programs, a_library_counts_once_it_is_loaded) {
  const outcome ran = run({PROBE, "default", std::string("open=") + LIBRARY, "default", "default", "gpu"});
  EXPECT_EQ(ran.out, "N0\nH\nH\nN0\n");
  EXPECT_EQ(terms(ran.errors, '\n').size(), 1U);
  EXPECT_THAT(run({FALX, "explain", LINKING_PROBE}).out, StartsWith("the default selector chooses host:0"));
}

TEST(programs, a_request_that_matches_nothing_lists_what_is_there) {
  for (const variable_map& variables : {variable_map{{"FALX_DEVICE", "hip"}}, {{"ONEAPI_DEVICE_SELECTOR", "hip:*"}}})
    EXPECT_THAT(
        run({PROBE, "default"}, variables).errors,
        AllOf(HasSubstr(variables.begin()->first), HasSubstr("cuda:3"), HasSubstr("host:0"), HasSubstr("opencl:3")));
}

TEST(programs, the_first_config_file_found_counts) {
  const scratch_folder folder;
  const std::string program = folder.path + "/probe";
  std::filesystem::copy(PROBE, program);
  variable_map variables{{"HOME", folder.path}};
  const auto choice = [&] { return run({program, "default"}, variables).out; };
  folder.write(".config/falx/sycl.conf", "FALX_DEVICE=cuda:1");
  EXPECT_EQ(choice(), "N1\n");
  variables["XDG_CONFIG_HOME"] = folder.path + "/xdg";
  folder.write("xdg/falx/sycl.conf", "FALX_DEVICE=cuda:2");
  EXPECT_EQ(choice(), "N2\n");
  folder.write("sycl.conf", "FALX_DEVICE=cuda:3");
  EXPECT_EQ(choice(), "N3\n");
  EXPECT_THAT(run({FALX, "explain", program}, variables).out, HasSubstr("chooses cuda:3"));
  variables["SYCL_CONFIG_FILE_NAME"] = folder.path + "/named";
  EXPECT_EQ(choice(), "errc::invalid\n");
  folder.write("named", "");
  EXPECT_EQ(choice(), "N0\n");
}

TEST(amd, cards_are_listed_after_nvidias_and_ranked_with_them) {
  EXPECT_EQ(run({PROBE, "row"}, with_amd_cards()).out, "visible N0 N1 N2 N3 R0 R1 R2 R3 H C0 G0 G1 A0; default N0\n");
  EXPECT_EQ(run({PROBE, "default"}, with_amd_cards({{"STAND_IN_HIP_UNITS", "304"}})).out, "R1\n");
  for (const auto& [name, value] : variable_map{{"FALX_DEVICE", "hip"},
                                                {"ONEAPI_DEVICE_SELECTOR", "ext_oneapi_hip:*"},
                                                {"ACPP_VISIBILITY_MASK", "hip"},
                                                {"SYCL_BE", "PI_HIP"}}) {
    const outcome ran = run({PROBE, "default"}, with_amd_cards({{name, value}}));
    EXPECT_EQ(ran.out + ran.cuda_calls, "R1\n") << name;
  }
  EXPECT_EQ(run({PROBE, "request=cuda"}, with_amd_cards()).hip_calls, "");
}

TEST(amd, a_card_is_named_by_its_uuid_its_address_or_the_local_rank_and_no_other_is_opened) {
  EXPECT_EQ(run({PROBE, "request=GPU-d1d1d1d1d1d1d1d1", "request=pci=0000:42:00.0"},
                {{"STAND_IN_HIP_GPUS", "gfx942,gfx942,gfx942"}})
                .out,
            "R1\nR2\n");
  const outcome ran = run({PROBE, "queue"}, amd_only({{"SLURM_LOCALID", "5"}}));
  EXPECT_EQ(ran.out, "R3\n");
  EXPECT_THAT(ran.hip_calls, AllOf(HasSubstr("stream 3"), Not(ContainsRegex("stream [012]"))));
}

TEST(amd, rocms_masks_are_reported_and_may_come_from_the_file) {
  const scratch_folder folder;
  const std::string file = folder.write("c", "rocr_visible_devices=3,0,2\r\nexport HIP_VISIBLE_DEVICES=\"2,1\"");
  const outcome ran = run({PROBE, "row"}, amd_only({{"SYCL_CONFIG_FILE_NAME", file}, {"FALX_EXPLAIN", "1"}}));
  EXPECT_EQ(ran.out, "visible R2 R0 H C0; default R2\n");
  EXPECT_THAT(ran.errors, HasSubstr("HIP_VISIBLE_DEVICES=2,1, which the hip driver has applied"));
  EXPECT_THAT(run({FALX, "ls"}, with_amd_cards({{"CUDA_VISIBLE_DEVICES", "1"}})).out,
              HasSubstr("CUDA_VISIBLE_DEVICES=1, which the hip driver has applied"));
}

TEST(amd, a_card_without_code_is_passed_over_and_the_flag_is_named_here_and_on_a_saved_machine) {
  const scratch_folder folder;
  const variable_map machine = amd_only({{"STAND_IN_HIP_GPUS", "gfx90a:sramecc+:xnack-"}});
  const outcome ran = run({WITH_PTX}, machine);
  EXPECT_THAT(ran.out, HasSubstr("ran on host:0"));
  EXPECT_THAT(terms(ran.errors, '\n'), ElementsAre(HasSubstr("-fsycl-targets=amd_gpu_gfx90a")));
  const std::string explained = run({FALX, "explain", WITH_PTX}, machine).out;
  EXPECT_THAT(explained, ContainsRegex("hip:0 .*no_code: .*-fsycl-targets=amd_gpu_gfx90a"));
  const std::string saved = folder.write("m.json", run({FALX, "ls", "--json"}, machine).out);
  EXPECT_EQ(run({FALX, "explain", "--machine", saved, WITH_PTX}).out, explained);
}

TEST(amd, a_card_that_opencl_also_shows_is_listed_once) {
  EXPECT_THAT(run({FALX, "ls"}, amd_only({{"STAND_IN_OPENCL", "amd"}})).out,
              ContainsRegex("opencl:- +gpu +gfx90a:xnack- +unusable: a second route.* same card as hip:0"));
}

TEST(amd, rocm_path_comes_first_and_a_library_that_does_not_load_is_named) {
  const variable_map rocm_5 = amd_only({{"ROCM_PATH", " \"" ROCM_5 "\"\r"}, {"STAND_IN_HIP_VERSION", "50221153"}});
  EXPECT_THAT(run({SYCL_LS}, rocm_5).out, HasSubstr("[hip:gpu][hip:1] AMD HIP, AMD Stand-in 1 gfx1030 [HIP 5.2]"));
  EXPECT_THAT(run({PROBE, "queue", "libraries"}, rocm_5).out, AllOf(StartsWith("R1"), HasSubstr("libamdhip64.so.5")));
  const scratch_folder folder;
  folder.write("lib/libamdhip64.so.6", "damaged");
  EXPECT_THAT(run({FALX, "ls"}, {{"ROCM_PATH", folder.path}}).out, HasSubstr("libamdhip64.so.6: file too short"));
}

TEST(amd, a_library_that_is_merely_installed_is_not_loaded_without_the_kernels_driver) {
  if (std::filesystem::exists("/dev/kfd") || std::filesystem::exists("/dev/dxg")) GTEST_SKIP() << "it has that driver";
  // The dynamic linker's own option stands for the system's folders.
  Dl_info linker{};
  dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &linker);
  const outcome listed =
      run({linker.dli_fname, "--library-path", STAND_IN_FOLDERS, FALX, "ls"}, amd_only({{"LD_LIBRARY_PATH", ""}}));
  EXPECT_THAT(listed.out, AllOf(HasSubstr("there is no /dev/kfd"), HasSubstr("C0")));
  EXPECT_EQ(listed.hip_calls, "");
}

TEST(amd, run_hands_out_cards_through_both_masks_and_keeps_the_vendors_apart) {
  const char* const show = "echo \"$ROCR_VISIBLE_DEVICES/$HIP_VISIBLE_DEVICES\"; \"$0\" row request=gpu:free hold";
  process first({FALX, "run", "--device", "hip", "--count", "2", "--", "sh", "-c", show, PROBE},
                with_amd_cards({{"HIP_VISIBLE_DEVICES", "3,0,2"}, {"STAND_IN_OPENCL", "cpu"}}));
  EXPECT_EQ(first.line(), "3,2/0,1");
  EXPECT_EQ(first.line(), "visible R3 R2 H C0; default R3");
  EXPECT_EQ(first.line(), "R3");
  EXPECT_EQ(run({PROBE, "request=hip:free"}, with_amd_cards({{"ROCR_VISIBLE_DEVICES", "2,3,1"}})).out, "R1\n");
  EXPECT_THAT(run({FALX, "run", "--", PROBE, "row"}, with_amd_cards()).out, StartsWith("visible N0 H "));
  EXPECT_THAT(run({FALX, "run", "--", "env"}).out, Not(HasSubstr("ROCR_VISIBLE_DEVICES")));
}

TEST(claims, sixteen_processes_racing_for_four_gpus_never_share_one) {
  std::deque<process> racers;
  for (int i = 0; i < 16; ++i) racers.emplace_back(command_line{PROBE, "hold", "default", "default", "hold"}, free_gpu);
  for (process& racer : racers) racer.release();
  std::multiset<std::string> got;
  for (process& racer : racers) {
    const std::string first = racer.line();
    EXPECT_EQ(racer.line(), first);
    got.insert(first);
  }
  EXPECT_EQ(got.erase("errc::runtime"), 12U);
  EXPECT_THAT(got, ElementsAre("N0", "N1", "N2", "N3"));
}

TEST(claims, the_error_names_the_holder_and_a_kill_frees_the_gpu_though_a_child_lives) {
  const variable_map one_gpu{{"FALX_DEVICE", "cuda:0:free"}};
  process holder({PROBE, "default", "fork", "default", "hold"}, one_gpu);
  ASSERT_EQ(holder.line() + holder.line(), "N0N0");
  EXPECT_THAT(run({PROBE, "default"}, one_gpu).errors,
              HasSubstr("claimed by process " + std::to_string(holder.id) + " (selection_probe)"));
  holder.end_by(SIGKILL);
  EXPECT_EQ(run({PROBE, "default"}, one_gpu).out, "N0\n");
}

TEST(run, hands_out_gpus_by_uuid_and_lends_its_claims_to_the_command) {
  process first({FALX, "run", "--count", "2", "--", "sh", "-c",
                 "echo $CUDA_VISIBLE_DEVICES; \"$0\" request=gpu:free hold", PROBE});
  EXPECT_THAT(first.line(), ContainsRegex("^GPU-a0[-a0]+,GPU-a1[-a1]+$"));
  EXPECT_EQ(first.line(), "N0");
  EXPECT_EQ(run({FALX, "run", "--", PROBE, "row"}, {{"ONEAPI_DEVICE_SELECTOR", "cuda:1-3"}}).out,
            "visible N2; default N2\n");
  const outcome refused = run({FALX, "run", "--device", "cuda", "--count", "3", "--", "true"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.errors, HasSubstr("claimed by process " + std::to_string(first.id)));
}

TEST(run, waits_for_a_free_gpu_but_not_for_more_than_there_are) {
  process holder({FALX, "run", "--device", "cuda:1", "--", PROBE, "default", "hold"});
  ASSERT_EQ(holder.line(), "N1");
  process waiter({FALX, "run", "--device", "cuda:1", "--wait", "--", PROBE, "default"});
  while (waiter.errors().empty()) usleep(10'000);
  holder.end_by(SIGKILL);
  EXPECT_EQ(waiter.finish().out, "N1\n");
  EXPECT_EQ(run({FALX, "run", "--device", "cuda", "--count", "5", "--wait", "--", "true"}).status, 1);
}

TEST(run, passes_on_arguments_signals_and_the_exit_status) {
  EXPECT_EQ(run({FALX, "run", "--", "printf", "%s|", "[a,b]", "", "--", "--help", "$x y"}).out,
            "[a,b]||--|--help|$x y|");
  EXPECT_EQ(run({FALX, "run", "sh", "-c", "exit 7"}).status, 7);
  EXPECT_EQ(run({FALX, "run", "--", "sh", "-c", "kill -USR1 $$"}).status, -SIGUSR1);
  EXPECT_EQ(run({FALX, "run", "--", "/no/such/command"}).status, 127);
  process trapping({FALX, "run", "--", "sh", "-c", "trap 'exit 9' TERM; echo ready; while :; do sleep 0.05; done"});
  ASSERT_EQ(trapping.line(), "ready");
  trapping.end_by(SIGTERM);
  EXPECT_EQ(trapping.finish().status, 9);
}

TEST(tool, explains_a_binary_as_the_running_program_does_here_and_on_a_saved_machine) {
  const scratch_folder folder;
  const std::string explained = run({FALX, "explain", WITHOUT_PTX}).out;
  EXPECT_THAT(run({WITHOUT_PTX}, {{"FALX_EXPLAIN", "1"}}).errors, StartsWith("falx: " + explained));
  const outcome elsewhere =
      run({FALX, "explain", "--machine", folder.write("m.json", run({FALX, "ls", "--json"}).out), WITHOUT_PTX});
  EXPECT_EQ(elsewhere.out, explained);
  EXPECT_EQ(elsewhere.cuda_calls, "");
  EXPECT_THAT(run({FALX, "explain", "--json", WITH_PTX}).out, HasSubstr("\"chosen\": \"cuda:0\""));
}

TEST(tool, fails_with_a_message_on_standard_error_alone) {
  const scratch_folder folder;
  std::string damaged;
  std::getline(std::ifstream(WITHOUT_PTX), damaged, '\n');
  const variable_map bad{{"ONEAPI_DEVICE_SELECTOR", "cuda:x"}};
  for (const outcome& ran :
       {run({FALX, "ls"}, bad), run({SYCL_LS}, bad), run({FALX}), run({FALX, "list"}), run({FALX, "run"}),
        run({FALX, "run", "--count", "0", "--", "true"}), run({FALX, "explain", folder.path}),
        run({FALX, "explain", folder.write("cut", damaged)}), run({FALX, "ls", "--machine", "/dev/zero"})}) {
    EXPECT_GT(ran.status, 0);
    EXPECT_EQ(ran.out, "");
    EXPECT_NE(ran.errors, "");
  }
  EXPECT_EQ(run({FALX, "explain", WITHOUT_PTX}, {{"FALX_DEVICE", "gpu"}}).status, 1);
}

TEST(tool, and_the_program_itself_say_that_an_image_table_is_damaged_or_newer) {
  const scratch_folder folder;
  const std::string sound = (std::ostringstream() << std::ifstream(USER_CHOICE).rdbuf()).str();
  const std::size_t table = sound.find("FALXIMG\n");
  ASSERT_NE(table, sound.npos);
  for (const auto& [offset, words] : {std::pair{8, "or a newer one"}, {40, "damaged"}}) {
    std::string bytes = sound;
    bytes[table + offset] += 1;
    const std::string program = folder.write(std::to_string(offset), bytes);
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
    for (const outcome& ran : {run({program}), run({FALX, "explain", program})}) {
      EXPECT_EQ(ran.status, 1);
      EXPECT_THAT(ran.errors, HasSubstr(words));
    }
  }
}

TEST(tool, sycl_ls_prints_one_line_for_each_visible_device) {
  EXPECT_THAT(run({SYCL_LS}, {{"ONEAPI_DEVICE_SELECTOR", "cuda:2"}}).out,
              ContainsRegex("^\\[cuda:gpu\\]\\[cuda:2\\] [^,]+, NVIDIA Stand-in 9.0 \\[[^]]+\\]\n$"));
}

TEST(tool, env_prints_lines_that_a_shell_can_apply) {
  EXPECT_THAT(run({"sh", "-c", "eval \"$(\"$0\" env)\"; echo \"$CMAKE_PREFIX_PATH $PATH\"", FALX}).out,
              ContainsRegex("^/[^:]*/lib/falx/compat /[^:]*/lib/falx/compat/bin:/"));
}

TEST(stories, like_gpus_each_get_a_queue_and_a_process_works_on_its_own) {
  const outcome ran = run({LIKE_GPUS}, {{"LOCAL_RANK", "3"}});
  EXPECT_EQ(ran.out,
            "queue on cuda:0\nqueue on cuda:1\nqueue on cuda:2\nqueue on cuda:3\nthis process works on cuda:3\n");
  EXPECT_EQ(contexts_of(ran), "3");
  EXPECT_THAT(run({LIKE_GPUS, "cuda:gpu:1"}).out, HasSubstr("works on cuda:1"));
  process other({PROBE, "request=gpu:free", "hold"});
  ASSERT_EQ(other.line(), "N0");
  EXPECT_THAT(run({LIKE_GPUS}, {{"FALX_DEVICE", "gpu:free"}}).out, HasSubstr("works on cuda:1"));
}

TEST(stories, a_learner_sees_what_each_selector_gives) {
  EXPECT_THAT(run({LEARNING}).out,
              ContainsRegex("default: cuda:0.*cpu: host:0.*gpu: cuda:0.*host: host:0.*my own: [a-z]+:[0-9]"));
  EXPECT_THAT(run({LEARNING}, {{"ONEAPI_DEVICE_SELECTOR", "host"}}).out, HasSubstr("gpu: there is none"));
}

TEST(stories, the_user_chooses_by_a_file_a_variable_or_a_call) {
  const scratch_folder folder;
  const std::string program = folder.path + "/app";
  std::filesystem::copy(USER_CHOICE, program);
  EXPECT_EQ(run({program}).out, "working on cuda:0\n");
  folder.write("sycl.conf", "FALX_DEVICE=cpu\n");
  EXPECT_EQ(run({program}).out, "working on host:0\n");
  EXPECT_EQ(run({program}, {{"FALX_DEVICE", "cuda:1"}}).out, "working on cuda:1\n");
  EXPECT_EQ(run({program, "cpu"}, {{"FALX_DEVICE", "cuda:1"}}).status, 0);
}

TEST(stories, a_gpu_that_cannot_run_the_binary_is_listed_once_and_passed_over_with_a_reason) {
  const variable_map one_card{{"STAND_IN_CUDA_GPUS", "1"}, {"STAND_IN_OPENCL", "nvidia"}};
  const outcome without = run({WITHOUT_PTX}, one_card);
  EXPECT_THAT(terms(without.out, '\n'),
              ElementsAre(StartsWith("found cuda:0"), StartsWith("found host:0"), "ran on host:0 and got 42"));
  EXPECT_THAT(terms(without.errors, '\n'), ElementsAre(HasSubstr("-fsycl-targets=nvptx64-nvidia-cuda")));
  const outcome with = run({WITH_PTX}, one_card);
  EXPECT_THAT(with.out, HasSubstr("ran on cuda:0"));
  EXPECT_THAT(with.cuda_calls, HasSubstr("launch"));
  EXPECT_EQ(with.errors, "");
}

// Real programs, and the falx tool, choosing devices through the stand-in drivers.

#include "process.hpp"

#include <gmock/gmock.h>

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
    EXPECT_EQ(ran.cuda_calls + ran.opencl_calls, "");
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

// The versions of a kernel that are compiled in the background: refinements, and those that interim code stands in for.

#include "backends/cuda/argument_history.hpp"
#include "backends/cuda/block_coarsening.hpp"
#include "backends/cuda/constant_division.hpp"
#include "backends/cuda/refinement_policy.hpp"
#include "backends/cuda/trial.hpp"
#include "fixture.hpp"
#include "image/formula.hpp"
#include "support/optimisations.hpp"

#include <gmock/gmock.h>

#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <sstream>
#include <thread>

namespace falx::backends {
namespace {

using image::patch_kind;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using pair = std::array<std::uint32_t, 2>;

constexpr image::launch_value both[] = {{image::value_source::arguments, 0, 4}, {image::value_source::arguments, 4, 4}};

/// The values that a history chooses over so many launches, with -1 for one that it leaves out.
std::vector<std::pair<std::int64_t, std::int64_t>> chosen(unsigned launches, pair (*arguments)(unsigned)) {
  cuda::argument_history history;
  std::vector<std::pair<std::int64_t, std::int64_t>> all;
  for (unsigned i = 0; i < launches; ++i)
    if (const auto values = history.note(both, {arguments(i).data(), {}}, 4))
      all.emplace_back(values->find(both[0]).value_or(-1), values->find(both[1]).value_or(-1));
  EXPECT_EQ(history.is_fruitless(), launches > 300);
  return all;
}

TEST(argument_history, chooses_what_repeats_and_nothing_else) {
  using testing::ElementsAre;
  using testing::Pair;
  EXPECT_THAT(chosen(3, [](unsigned) { return pair{1, 2}; }), ElementsAre());
  EXPECT_THAT(chosen(99, [](unsigned) { return pair{1, 2}; }), ElementsAre(Pair(1, 2)));
  EXPECT_THAT(chosen(99, [](unsigned i) { return pair{i % 2, 5}; }), ElementsAre(Pair(0, 5), Pair(1, 5)));
  EXPECT_THAT(chosen(99, [](unsigned i) { return pair{i, 5}; }), ElementsAre(Pair(-1, 5)));
  EXPECT_THAT(chosen(99, [](unsigned i) { return pair{i / 50, i}; }), ElementsAre(Pair(0, -1), Pair(1, -1)));
  EXPECT_THAT(chosen(999, [](unsigned i) { return pair{i, i / 3}; }), ElementsAre());
}

/// Runs the text that `divide_by_constant` writes, with the dividend in %a, and returns what it leaves in %d.
std::uint64_t interpret(std::string text, std::uint64_t dividend, unsigned bits) {
  std::map<std::string, std::uint64_t> registers{{"%a", dividend}};
  std::erase(text, ',');
  std::istringstream statements(text);
  for (std::string statement; std::getline(statements, statement, ';');) {
    std::istringstream words(statement);
    std::string opcode, result, word;
    words >> opcode >> result;
    const bool is_signed = opcode.find(".s") != std::string::npos;
    std::vector<__int128> in;
    while (opcode != "{" && words >> word) {
      const std::uint64_t value = word[0] == '%' ? registers.at(word) : std::stoull(word, nullptr, 0);
      in.push_back(is_signed ? __int128{image::sign_extended(value, bits)} : __int128{value});
    }
    if (in.empty()) continue;
    in.resize(3);
    const __uint128_t product = static_cast<__uint128_t>(in[0]) * in[1];
    const std::map<std::string, __uint128_t> results{{"mov", in[0]},
                                                     {"neg", -in[0]},
                                                     {"add", in[0] + in[1]},
                                                     {"sub", in[0] - in[1]},
                                                     {"shr", in[0] >> (in[1] & 63)},
                                                     {"mad.lo", product + in[2]},
                                                     {"mul.hi", product >> bits},
                                                     {"mad.hi", (product >> bits) + in[2]}};
    registers[result] = image::zero_extended(results.at(opcode.substr(0, opcode.rfind('.'))), bits);
  }
  return registers.at("%d");
}

template <typename T> void check_division() {
  using plain = std::make_unsigned_t<T>;
  constexpr unsigned bits = 8 * sizeof(T);
  constexpr T most = std::numeric_limits<T>::max();
  std::vector<T> divisors{1,
                          2,
                          3,
                          7,
                          10,
                          641,
                          T(-2),
                          T(-3),
                          T(-7),
                          most,
                          most / 2,
                          most / 2 + 1,
                          most / 2 + 2,
                          T(~most | 1),
                          T(~(most / 2))};
  for (unsigned length = 4; length < bits; length += 3) divisors.push_back(T(0x9e3779b97f4a7c15 >> (64 - length)));
  for (const T divisor : divisors)
    for (const bool remainder : {false, true}) {
      const image::patch_site site{
          patch_kind::division, 0, "div", {}, "%d", {{}, bits, "%a", std::is_signed_v<T>, remainder}};
      const std::string text = cuda::divide_by_constant(site, divisor);
      const plain multiple = most / divisor * divisor;
      for (const T dividend :
           {T(0), T(-1), most, T(~most), divisor, T(multiple), T(multiple - 1), T(-multiple), T(1 - multiple)})
        ASSERT_EQ(interpret(text, plain(dividend), bits), plain(remainder ? dividend % divisor : dividend / divisor))
            << dividend << ' ' << divisor << ' ' << text;
      ASSERT_EQ(cuda::divide_by_constant(site, 0), "div");
    }
}

TEST(constant_division, is_exact_at_the_ends_of_each_type) {
  check_division<std::uint32_t>();
  check_division<std::int32_t>();
  check_division<std::uint64_t>();
  check_division<std::int64_t>();
}

constexpr std::string_view dividing = ".version 7.7\n.visible .entry first()\n{\n// width\n// zero\n// one\ndiv\n}";

/// A kernel that has two stable arguments, and divides by the second.
struct cuda_versions : cuda_back_end {
  cuda_versions() {
    const auto site = [](patch_kind kind, const char* text, const image::launch_value& value, const char* destination) {
      const image::formula read{{image::formula_step::operation::value, 0, value}};
      return image::patch_site{
          kind, static_cast<std::uint32_t>(dividing.find(text)), text, {}, destination, {read, 32, "%r9"}};
    };
    code.patch_sites.push_back(site(patch_kind::stable_argument, "// zero", both[0], "%r2"));
    code.patch_sites.push_back(site(patch_kind::stable_argument, "// one", both[1], "%r3"));
    code.patch_sites.push_back(site(patch_kind::division, "div", both[1], "%r4"));
  }
  ~cuda_versions() override {
    stand_in_cuda::release_call();
    EXPECT_EQ(stand_in_cuda::end_kernel(), 0) << "a load waited for a running kernel";
    for (const char* name : {"FALX_SPECIALIZE", "CUDA_MODULE_LOADING", "STAND_IN_CUDA_COMPILE_MS"}) unsetenv(name);
    support::disable_optimisations("");
    stand_in_cuda::slow_down_kernels_with(nullptr);
  }

  std::unique_ptr<loaded_kernel> load() { return gpu().load({described, code, dividing, nullptr, modules}); }
  static void submit(stream& where, loaded_kernel& kernel, pair arguments) {
    where.run({&kernel, arguments.data(), {1 << 20, 1, 1}, {64, 1, 1}, 0});
  }

  /// Returns the PTX that the launch ran.
  std::string run(loaded_kernel& kernel, pair arguments) {
    submit(*queue, kernel, arguments);
    queue->finish();
    return stand_in_cuda::take_launches().back().ptx;
  }

  /// Launches until the PTX has that text, or the test runs out of time.
  std::string run_until(const char* text, loaded_kernel& kernel, pair arguments) {
    for (;; std::this_thread::yield())
      if (std::string ptx = run(kernel, arguments); ptx.find(text) != std::string::npos) return ptx;
  }

  /// Launches until a refinement is being compiled, which then takes until `release_call`.
  void hold_refinement(loaded_kernel& kernel) {
    stand_in_cuda::hold_next_call("cuLibraryLoadData");
    for (int i = 0; i < 4; ++i) EXPECT_THAT(run(kernel, {1, 7}), HasSubstr("// one"));
    stand_in_cuda::wait_until_held();
  }

  image::kernel described{.kind = image::kernel_kind::nd_range, .argument_bytes = 8};
  image::code code = code_of(described.kind, dividing.data(), {.has_pinned_results = true});
  std::string_view modules[2] = {dividing, "// machine code\n.version 7.7\n.visible .entry first()\n{\n}"};
  std::unique_ptr<stream> queue = gpu().open_stream(0);
};

TEST_F(cuda_versions, launches_go_on_while_one_is_compiled_and_only_those_that_match_run_it) {
  const auto kernel = load();
  hold_refinement(*kernel);
  for (int i = 0; i < 100; ++i) EXPECT_THAT(run(*kernel, {1, 7}), HasSubstr("// one"));
  stand_in_cuda::release_call();
  EXPECT_THAT(run_until("%r3, 0x7;", *kernel, {1, 7}),
              AllOf(HasSubstr("%r1, 0x40;"), HasSubstr("%r2, 0x1;"), HasSubstr("mul.hi")));
  EXPECT_THAT(run(*kernel, {1, 8}), HasSubstr("// zero\n// one\ndiv"));
  EXPECT_EQ(stand_in_cuda::live().modules, 2);
}

TEST_F(cuda_versions, launches_behind_a_running_kernel_are_held_back_in_order_with_their_arguments) {
  const auto kernel = load();
  hold_refinement(*kernel);
  stand_in_cuda::prolong_next_kernel();
  for (std::uint32_t i = 0; i < 100; ++i) submit(*queue, *kernel, {1, i < 99 ? 7U : 8U});
  stand_in_cuda::release_call();
  EXPECT_EQ(stand_in_cuda::end_kernel(), 0);
  queue->finish();
  const std::vector<stand_in_cuda::launch> launches = stand_in_cuda::take_launches();
  ASSERT_EQ(launches.size(), 100U);
  EXPECT_THAT(launches.back().ptx, HasSubstr("// one"));
}

TEST_F(cuda_versions, a_kernel_that_never_ends_only_delays_the_launches_of_other_streams) {
  const auto kernel = load();
  hold_refinement(*kernel);
  const auto busy = gpu().open_stream(0);
  stand_in_cuda::prolong_next_kernel();
  submit(*busy, *kernel, {1, 7});
  stand_in_cuda::release_call();
  for (int i = 0; i < 2000; ++i) ASSERT_THAT(run(*kernel, {1, 7}), HasSubstr("// one"));
  EXPECT_EQ(stand_in_cuda::end_kernel(), 0);
  run_until("%r3, 0x7;", *kernel, {1, 7});
}

TEST_F(cuda_versions, a_stream_that_the_user_has_gets_them_too) {
  const auto kernel = load();
  queue->native();
  EXPECT_THAT(run_until("%r3, 0x7;", *kernel, {1, 7}), HasSubstr("mul.hi"));
}

TEST_F(cuda_versions, arguments_that_always_change_get_none) {
  const auto kernel = load();
  for (std::uint32_t i = 0; i < 3000; ++i) submit(*queue, *kernel, {i, i + 1});
  EXPECT_EQ(stand_in_cuda::live().modules, 1);
  // A repetition is still noticed after that.
  run_until("%r3, 0x7;", *kernel, {1, 7});
}

TEST_F(cuda_versions, one_that_is_slower_is_dropped_unless_timing_is_switched_off) {
  const auto text_after_trial = [&](const char* slow) {
    stand_in_cuda::slow_down_kernels_with(slow);
    const auto kernel = load();
    run_until("mul.hi", *kernel, {1, 7});
    for (int i = 0; i < 6; ++i) run(*kernel, {1, 7});
    return run(*kernel, {1, 7});
  };
  EXPECT_THAT(text_after_trial("mul.hi"), HasSubstr("// one"));
  EXPECT_THAT(text_after_trial("// one"), HasSubstr("mul.hi"));
  support::disable_optimisations("timed-versions");
  EXPECT_THAT(text_after_trial("mul.hi"), HasSubstr("mul.hi"));
}

TEST_F(cuda_versions, one_is_loaded_while_the_program_does_something_else) {
  const auto kernel = load();
  hold_refinement(*kernel);
  stand_in_cuda::release_call();
  while (calls_of("cuKernelGetFunction") == 0) std::this_thread::yield();
  EXPECT_THAT(run(*kernel, {1, 7}), HasSubstr("mul.hi"));
}

TEST_F(cuda_versions, one_waits_for_a_launch_to_load_it_if_the_program_uses_cuda_itself) {
  const auto kernel = load();
  hold_refinement(*kernel);
  gpu().interop().native_context();
  stand_in_cuda::release_call();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_EQ(calls_of("cuKernelGetFunction"), 0);
  run_until("mul.hi", *kernel, {1, 7});
}

TEST(trial, leaves_the_favourite_only_for_a_version_that_is_clearly_faster) {
  using enum cuda::version_kind;
  const auto winner = [](std::vector<cuda::timing> timings, bool may_coarsen = true) {
    return cuda::fastest(refined, timings, may_coarsen);
  };
  EXPECT_EQ(winner({{refined, 100}, {specialised, 98}}), refined);
  EXPECT_EQ(winner({{refined, 3}, {specialised, 2.5}}), refined);
  EXPECT_EQ(winner({{refined, 100}, {specialised, 900}, {specialised, 95}}), specialised);
  EXPECT_EQ(winner({{refined, 900}, {specialised, 95}, {refined, 90}}), refined);
  EXPECT_EQ(winner({{refined, 100}, {coarsened, 50}, {specialised, 90}}), coarsened);
  EXPECT_EQ(winner({{refined, 100}, {coarsened, 50}, {specialised, 90}}, false), specialised);
}

TEST(block_coarsening, leaves_enough_blocks_to_fill_the_gpu) {
  const auto factor = [](std::array<unsigned, 3> blocks, unsigned threads) {
    return cuda::coarsening_factor({blocks, {threads, 1, 1}}, 100);
  };
  EXPECT_EQ(factor({3199, 1, 1}, 256), 1U);
  EXPECT_EQ(factor({3200, 1, 1}, 256), 4U);
  EXPECT_EQ(factor({12'799, 1, 1}, 8), 1U);
  EXPECT_EQ(factor({3, 60'000, 1}, 256), 1U);
  EXPECT_EQ(factor({5, 60'000, 9}, 256), 5U);
  EXPECT_EQ(factor({0x7fffffff, 65'535, 65'535}, 1024), 16U);
}

constexpr std::string_view looping = ".version 7.7\n.visible .entry first()\n{\n// block\nmov %r1, %ctaid.x;\nret;\n}";

struct cuda_coarsening : cuda_versions {
  std::unique_ptr<loaded_kernel> load_looping() {
    image::code built = code_of(described.kind, looping.data());
    for (const auto& [kind, text] : {std::pair{patch_kind::block_start, "// block"},
                                     {patch_kind::block_index, "%ctaid.x"},
                                     {patch_kind::block_end, "ret;"}})
      built.patch_sites.push_back({kind, static_cast<std::uint32_t>(looping.find(text)), text});
    return gpu().load({described, built, looping});
  }

  stand_in_cuda::launch run_blocks(loaded_kernel& kernel, std::uint64_t blocks) {
    queue->run({&kernel, pair{}.data(), {blocks * 256, 1, 1}, {256, 1, 1}, 0});
    queue->finish();
    return stand_in_cuda::take_launches().back();
  }

  std::unique_ptr<loaded_kernel> after_trial(const char* slow) {
    stand_in_cuda::slow_down_kernels_with(slow);
    auto kernel = load_looping();
    while (run_blocks(*kernel, 10'001).blocks[0] == 10'001) std::this_thread::yield();
    for (int i = 0; i < 6; ++i) run_blocks(*kernel, 10'001);
    return kernel;
  }
};

TEST_F(cuda_coarsening, runs_large_grids_if_it_was_faster) {
  const auto kernel = after_trial("// block");
  const stand_in_cuda::launch large = run_blocks(*kernel, 20'001);
  EXPECT_EQ(large.blocks[0], 5001U);
  EXPECT_EQ(large.geometry.wide_blocks, 20'001U);
  EXPECT_THAT(large.ptx, AllOf(HasSubstr("mov %r1, %falx_block;"), HasSubstr("[first_param_1+48]")));
  EXPECT_THAT(run_blocks(*kernel, 1000).ptx, HasSubstr("mov %r1, %ctaid.x;"));
  EXPECT_EQ(run_blocks(*after_trial("%falx_block"), 20'001).blocks[0], 20'001U);
}

TEST_F(cuda_coarsening, is_not_compiled_for_small_grids_or_if_switched_off) {
  const auto compiles = [&](const char* disabled, std::uint64_t blocks) {
    support::disable_optimisations(disabled);
    const auto kernel = load_looping();
    for (int i = 0; i < 100; ++i) EXPECT_EQ(run_blocks(*kernel, blocks).blocks[0], blocks);
    return calls_of("cuLibraryLoadData");
  };
  EXPECT_EQ(compiles("", 1000), 0);
  for (const char* name : {"block-coarsening", "timed-versions", "stable-arguments"})
    EXPECT_EQ(compiles(name, 10'001), 0);
}

TEST_F(cuda_coarsening, is_forced_under_stress_alone) {
  setenv("FALX_SPECIALIZE", "always", 1);
  EXPECT_EQ(run_blocks(*load_looping(), 10'001).blocks[0], 10'001U);
  setenv("FALX_SPECIALIZE", "stress", 1);
  EXPECT_EQ(run_blocks(*load_looping(), 7).blocks[0], 3U);
}

TEST_F(cuda_versions, a_compile_that_fails_or_outlives_its_kernel_does_no_harm) {
  auto kernel = load();
  hold_refinement(*kernel);
  kernel = load();
  stand_in_cuda::release_call();
  stand_in_cuda::fail("cuKernelGetFunction");
  while (!stand_in_cuda::has_failed()) EXPECT_THAT(run(*kernel, {1, 7}), HasSubstr("// one"));
}

TEST_F(cuda_versions, the_child_of_a_fork_exits_without_waiting_for_a_compile) {
  const auto kernel = load();
  hold_refinement(*kernel);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) std::exit(0);
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_TRUE(WIFEXITED(status));
}

TEST_F(cuda_versions, can_be_forced_up_to_the_limit_and_switched_off) {
  setenv("FALX_SPECIALIZE", " Always\r", 1);
  const auto kernel = load();
  for (std::uint32_t i = 0; i < 30; ++i)
    EXPECT_EQ(run(*kernel, {i, 7}).find("mul.hi") != std::string::npos, i < cuda::most_refinements);
  support::disable_optimisations("constant-divisors");
  EXPECT_THAT(run(*load(), {1, 7}), HasSubstr("%r3, 0x7;\ndiv"));
  support::disable_optimisations("stable-arguments");
  EXPECT_THAT(run(*load(), {1, 7}), HasSubstr("// one"));
  setenv("FALX_SPECIALIZE", "often", 1);
  EXPECT_TRUE(test::throws(sycl::errc::invalid, "auto, always or stress", [&] { load(); }));
}

TEST_F(cuda_versions, a_driver_that_loads_eagerly_compiles_nothing_in_the_background) {
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  const auto kernel = load();
  for (int i = 0; i < 100; ++i) run(*kernel, {1, 7});
  EXPECT_EQ(calls_of("cuLibraryLoadData"), 0);
}

TEST_F(cuda_versions, machine_code_runs_until_the_driver_has_compiled_the_ptx) {
  code.machine_code = 1;
  const auto kernel = load();
  stand_in_cuda::hold_next_call("cuLibraryLoadData");
  EXPECT_THAT(run(*kernel, {1, 7}), HasSubstr("// machine code"));
  stand_in_cuda::release_call();
  EXPECT_THAT(run_until("%r1, 0x40;", *kernel, {1, 7}), Not(HasSubstr("// machine code")));
  support::disable_optimisations("interim-code");
  EXPECT_THAT(run(*load(), {1, 7}), HasSubstr("%r1, 0x40;"));
}

TEST_F(cuda_versions, machine_code_that_the_driver_refuses_gives_way_to_the_ptx) {
  setenv("STAND_IN_CUDA_COMPILE_MS", "20", 1);
  run(*load(), {1, 7});
  code.machine_code = 1;
  modules[1] = "for another driver";
  EXPECT_THAT(run(*load(), {1, 7}), HasSubstr("%r1, 0x40;"));
}

TEST_F(cuda_versions, a_slow_compile_starts_those_of_the_other_kernels) {
  static const kernel_source* other = nullptr;
  const kernel_source second{described, code, dividing, nullptr, modules};
  other = &second;
  const auto visit_other = [](const image::kernel&, const selection::device_description&,
                              const std::function<bool(const kernel_source&)>& visit) { visit(*other); };
  const image::code plain = code_of(described.kind, ptx, {.has_pinned_results = true});
  const auto first = gpu().load({described, plain, ptx, nullptr, {}, visit_other});
  setenv("STAND_IN_CUDA_COMPILE_MS", "20", 1);
  stand_in_cuda::hold_next_call("cuLibraryLoadData");
  run(*first, {});
  stand_in_cuda::wait_until_held();
  stand_in_cuda::release_call();

  const auto kernel = load();
  EXPECT_EQ(run(*kernel, {1, 7}), dividing);
  run_until("%r1, 0x40;", *kernel, {1, 7});
}

} // namespace
} // namespace falx::backends

#include "driver/command_line.hpp"

#include <gmock/gmock.h>

namespace {

using namespace falx::driver;
using namespace testing;
using words = std::vector<std::string>;

plan plan_of(const words& arguments, const std::string& default_targets = "") {
  return make_plan(arguments, {"/p/lib", "/p/lib/falx", default_targets});
}

/// The arguments that Clang gets after the ones that falx++ adds.
words users_arguments(const words& arguments) {
  const words all = plan_of(arguments).arguments;
  return {std::ranges::find(all, "--end-no-unused-arguments") + 1, all.end()};
}

/// The plugin's options that name targets, on one line.
std::string targets_of(const words& arguments, const std::string& default_targets = "") {
  constexpr std::string_view prefix = "-fplugin-arg-falx-";
  std::string text;
  for (const std::string& argument : plan_of(arguments, default_targets).arguments)
    if (argument.starts_with(prefix) && argument.find("directory") == std::string::npos)
      text += (text.empty() ? "" : " ") + argument.substr(prefix.size());
  return text;
}

auto refusal(const std::string& text) { return ThrowsMessage<usage_error>(HasSubstr(text)); }

TEST(command_line, with_no_target_named_all_are_built) {
  EXPECT_EQ(targets_of({"-fsycl", "a.cpp"}), "host=1 ptx=1 spirv=1");
  EXPECT_EQ(targets_of({"--offload-arch=sm_90", "a.cpp"}), "host=1 ptx=1 ptx_named=1 ptx_levels=90 spirv=1");
}

TEST(command_line, other_compilers_names_for_targets_are_understood) {
  const std::string cuda = "ptx=1 ptx_named=1 ptx_levels=80 ptx_levels=90";
  EXPECT_EQ(targets_of({"--acpp-targets=omp;cuda:sm_80,sm_90"}), "host=1 host_named=1 " + cuda);
  EXPECT_EQ(targets_of({"-fsycl-targets=nvidia_gpu_sm_90a,nvidia_gpu_sm_80"}), cuda);
  EXPECT_EQ(targets_of({"-fsycl-targets=nvptx64-nvidia-cuda", "-Xsycl-target-backend=nvptx64-nvidia-cuda",
                        "--cuda-gpu-arch=sm_80 --offload-arch=sm_90"}),
            cuda);
  EXPECT_EQ(targets_of({"-fsycl-targets=spir64-unknown-unknown,host:avx2"}),
            "host=1 host_named=1 host_levels=3 spirv=1 spirv_named=1");
}

TEST(command_line, the_hosts_triple_has_every_usual_spelling_and_decides_its_flags) {
  const auto is_for_x86 = [](words flags) {
    flags.insert(flags.end(), {"-c", "a.cpp"});
    return std::ranges::count(plan_of(flags).arguments, "-fexcess-precision=16") != 0;
  };
  for (const char* triple : {"aarch64-linux-gnu", "arm64-linux-gnu", "aarch64-unknown-linux-gnu",
                             "aarch64-conda-linux-gnu", "aarch64-redhat-linux"}) {
    EXPECT_FALSE(is_for_x86({std::string("--target=") + triple})) << triple;
    EXPECT_FALSE(is_for_x86({"--target=x86_64-linux-gnu", "-target", triple})) << triple;
  }
  EXPECT_TRUE(is_for_x86({"--target=amd64-pc-linux-gnu"}));
  for (const std::string triple : {"riscv64-linux-gnu", "aarch64", "arm64-apple-darwin", "aarch64_be-linux-gnu",
                                   "arm-linux-gnueabihf", "x86_64-linux-gnux32"})
    EXPECT_THAT([&] { plan_of({"--target=" + triple}); }, refusal("unsupported host '" + triple + "'"));
  EXPECT_THAT([] { plan_of({"--target=nvptx64-nvidia-cuda"}); }, refusal("name devices in -fsycl-targets"));
}

TEST(command_line, a_link_for_another_architecture_needs_its_libfalx) {
  const std::string other = falx::image::own_architecture.name == "x86_64" ? "aarch64-linux-gnu" : "x86_64-linux-gnu";
  EXPECT_THAT([&] { plan_of({"--target=" + other, "--sysroot=/none", "a.o"}); },
              refusal("no libfalx for " + other + " to link with; install Falx for that architecture in /p/" + other));
}

TEST(command_line, one_list_of_levels_serves_both_architectures) {
  const words both{"--target=aarch64-linux-gnu", "-fsycl-targets=host:avx2,host:neon"};
  EXPECT_EQ(targets_of(both), "host=1 host_named=1 host_levels=2");
  EXPECT_THAT(plan_of(both).warnings, IsEmpty());
  const words foreign{"--target=aarch64-linux-gnu", "-fsycl-targets=host:baseline,host:avx2"};
  EXPECT_EQ(targets_of(foreign), "host=1 host_named=1");
  EXPECT_THAT(plan_of(foreign).warnings, ElementsAre(HasSubstr("aarch64 has no level 'host:avx2'")));
}

TEST(command_line, amd_gpus_have_every_usual_spelling) {
  const auto levels = [](std::initializer_list<unsigned> numbers) {
    std::string text = "amdgcn=1 amdgcn_named=1";
    for (const unsigned number : numbers) text += " amdgcn_levels=" + std::to_string(number);
    return text;
  };
  EXPECT_EQ(targets_of({"-fsycl-targets=hip"}), levels({}));
  EXPECT_EQ(targets_of({"--hipsycl-targets=omp;hip:gfx900,gfx906"}), "host=1 host_named=1 " + levels({0x900, 0x906}));
  EXPECT_EQ(targets_of({"-fsycl-targets=amd_gpu_gfx90a"}, "cuda"), levels({0x90a}));
  EXPECT_EQ(targets_of({}, " HIP : GFX11-generic\r"), levels({0x11100}));
  EXPECT_EQ(targets_of({"--offload-arch=gfx942"}), "host=1 ptx=1 spirv=1 " + levels({0x942}));
  EXPECT_EQ(targets_of({"-fsycl-targets=amdgcn-amd-amdhsa", "-Xsycl-target-backend=amdgcn-amd-amdhsa",
                        "--offload-arch=gfx90a:sramecc+:xnack-,gfx1030"}),
            levels({0x1030, 0x210090a}));
  const words absent_feature{"-fsycl-targets=hip:gfx1100:xnack-"};
  EXPECT_EQ(targets_of(absent_feature), levels({0x1100}));
  EXPECT_THAT(plan_of(absent_feature).warnings, ElementsAre(EndsWith("building for gfx1100")));
}

TEST(command_line, the_checker_is_one_name_among_clangs_sanitizers) {
  const auto checks = [](const words& arguments) {
    return std::ranges::count(plan_of(arguments).libraries, "-lfalx_checker") != 0;
  };
  EXPECT_EQ(users_arguments({"-fsanitize=undefined,sycl,integer", "-fno-sanitize-recover=sycl"}),
            words{"-fsanitize=undefined,integer"});
  EXPECT_EQ(targets_of({"-fsanitize=SYCL", "-fsycl-targets=cuda,no-host"}), "host=1 host_named=1 host_levels=1");
  EXPECT_TRUE(checks({"-fsanitize=address,sycl", "-fno-sanitize=address", "a.o"}));
  EXPECT_FALSE(checks({"-fsanitize=sycl", "-fno-sanitize=sycl", "a.o"}));
  EXPECT_FALSE(checks({"-fsanitize=sycl", "-fno-sanitize=all", "a.o"}));
  EXPECT_THAT([] { plan_of({"-fsanitize=sycl,thread"}); }, refusal("cannot be combined with -fsanitize=thread"));
}

TEST(command_line, cpu_code_can_be_left_out) {
  EXPECT_EQ(targets_of({"-fsycl-targets=cuda,no-host"}), "host=0 ptx=1 ptx_named=1");
  EXPECT_EQ(targets_of({}, " No_Host "), "host=0 ptx=1 spirv=1");
  EXPECT_THAT([] { plan_of({"-fsycl-targets=omp,no-host"}); }, refusal("both host and no-host"));
  EXPECT_THAT([] { plan_of({"-fsycl-targets=spir64_fpga,no-host"}); }, refusal("no target to build"));
}

TEST(command_line, the_variable_is_read_as_typed_and_a_flag_beats_it) {
  EXPECT_EQ(targets_of({}, " \"Host : Baseline\", ;\r"), "host=1 host_named=1 host_levels=1");
  EXPECT_EQ(targets_of({"-fsycl-targets=host:avx512"}, "cuda"), "host=1 host_named=1 host_levels=4");
  EXPECT_THAT([] { plan_of({}, "gpu"); }, refusal("'gpu' in FALX_TARGETS"));
}

TEST(command_line, a_target_that_falx_lacks_is_named_in_a_warning) {
  const words arguments{"--hipsycl-targets=hip:gfx701,gfx803;cuda"};
  EXPECT_THAT(plan_of(arguments).warnings, ElementsAre(HasSubstr("hip:gfx701"), HasSubstr("gfx803")));
  EXPECT_EQ(targets_of(arguments), "ptx=1 ptx_named=1");
}

TEST(command_line, mistakes_are_refused_with_the_remedy) {
  EXPECT_THAT([] { plan_of({"-fsycl-targets=nvptx"}); }, refusal("nvptx64-nvidia-cuda"));
  EXPECT_THAT([] { plan_of({"-fsycl-targets=cuda:sm_9"}); }, refusal("'cuda:sm_9'"));
  EXPECT_THAT([] { plan_of({"-sycl-std=2030"}); }, refusal("2020"));
  EXPECT_THAT([] { plan_of({"a.cpp", "-o"}); }, refusal("-o needs a value"));
}

TEST(command_line, other_compilers_flags_are_translated_or_dropped) {
  EXPECT_EQ(users_arguments({"-fsycl", "-sycl-std=2020", "--gcc-toolchain=", "-fsycl-device-code-split=per_kernel",
                             "-Xs", "-device pvc", "-fp-model", "precise", "-qopenmp", "-O3", "-D", "-fsycl"}),
            (words{"-ffp-model=precise", "-fopenmp", "-O3", "-D", "-fsycl"}));
}

TEST(command_line, the_flag_for_sycl_defines_the_version_before_any_header) {
  EXPECT_THAT(plan_of({"-fsycl", "a.cpp"}).arguments, Contains(StartsWith("-DSYCL_LANGUAGE_VERSION=")));
  EXPECT_THAT(plan_of({"a.cpp"}).arguments, Not(Contains(HasSubstr("SYCL_LANGUAGE_VERSION"))));
}

TEST(command_line, the_plugin_preprocesses_wherever_source_or_rules_are_printed) {
  EXPECT_THAT(plan_of({"-E", "-MD", "a.cpp"}).arguments, Contains("falx-preprocess"));
  EXPECT_THAT(plan_of({"-E", "-MM", "a.cpp"}).arguments, Contains("falx-dependencies"));
  for (const words& arguments : {words{"-c", "-MD", "a.cpp"}, words{"-E", "-dM", "a.cpp"}, words{"-Xlinker", "-E"}})
    EXPECT_THAT(plan_of(arguments).arguments, Not(Contains("-plugin")));
}

TEST(command_line, only_a_link_gets_the_libraries) {
  EXPECT_EQ(plan_of({"a.o"}).linked_file, "a.out");
  EXPECT_EQ(plan_of({"-shared", "a.o", "-olibx.so"}).linked_file, "libx.so");
  EXPECT_THAT(plan_of({"a.cpp", "-o", "a b"}).libraries, Contains("-lfalx"));
  for (const words& arguments : {words{"-c", "a.cpp"}, words{"-E", "-"}, words{"-v"}, words{"a.hpp"},
                                 words{"-xc++-header", "a"}, words{"-I", "folder", "--version"}})
    EXPECT_THAT(plan_of(arguments).libraries, IsEmpty());
}

TEST(command_line, clang_is_told_not_to_link_where_all_inputs_are_headers) {
  EXPECT_THAT(plan_of({"a.hpp", "-o", "a.pch"}).arguments, Contains("-c"));
  for (const words& arguments : {words{"a.hpp", "b.cpp"}, words{"-E", "a.hpp"}, words{"--version"}})
    EXPECT_THAT(plan_of(arguments).arguments, Not(Contains("-c")));
}

TEST(command_line, every_spelling_of_a_flag_that_stops_before_linking_is_known) {
  for (const char* flag : {"--compile", "--assemble", "--analyze", "-emit-ast", "-fmodule-header", "-fdriver-only",
                           "--emit-static-lib", "--language=c++-header", "-M", "-r", "-###"})
    EXPECT_THAT(plan_of({flag, "a.cpp"}).libraries, IsEmpty()) << flag;
}

TEST(command_line, the_value_of_any_of_clangs_flags_is_neither_an_input_nor_a_flag) {
  for (const char* flag :
       {"--include-directory", "-ivfsoverlay", "-iprefix", "--serialize-diagnostics", "-Xarch_host"}) {
    EXPECT_THAT(plan_of({flag, "value", "a.hpp"}).libraries, IsEmpty()) << flag;
    EXPECT_EQ(users_arguments({flag, "-fsycl", "a.cpp"}), (words{flag, "-fsycl", "a.cpp"}));
  }
  EXPECT_EQ(plan_of({"a.o", "--for-linker", "-E"}).linked_file, "a.out");
  EXPECT_EQ(plan_of({"-o", "app", "a.cpp", "-object-file-name=a.o"}).linked_file, "app");
  EXPECT_THAT([] { plan_of({"a.cpp", "-Xs"}); }, refusal("-Xs needs a value"));
}

TEST(command_line, inputs_are_recognised_as_clang_does) {
  for (const words& arguments : {words{"-x", "c++", "a.hpp"}, words{"-xc++-header", "a", "-x", "none", "b.cpp"},
                                 words{"-L.", "-lmain"}, words{"/opt/a.o"}, words{"save-temps.cpp"}})
    EXPECT_THAT(plan_of(arguments).libraries, Contains("-lfalx")) << arguments[0];
  EXPECT_EQ(users_arguments({"-g", "--", "a.cpp", "-fsycl"}), (words{"-g", "a.cpp", "./-fsycl"}));
}

TEST(command_line, flags_that_only_resemble_ours_go_to_clang_unchanged) {
  const words arguments{"--gcc-toolchain=/usr", "-lsyclx", "-xHostile", "-fsycl-unknown", "-plugin-option=verify=1"};
  EXPECT_EQ(users_arguments(arguments), arguments);
  EXPECT_EQ(users_arguments({"-lsycl", "-l", "sycl", "-xHost", "--save-temps=obj"}),
            (words{"-lfalx", "-lfalx", "-march=native"}));
}

} // namespace

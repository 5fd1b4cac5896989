#include "driver/command_line.hpp"

#include "driver/arguments.hpp"
#include "driver/onemath.hpp"
#include "driver/rocm.hpp"
#include "driver/sanitizers.hpp"
#include "driver/triple.hpp"
#include "lowering/optimisations.hpp"
#include "support/llvm_versions.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include FALX_CLANG_OPTIONS_HEADER

namespace falx::driver {
namespace {

using llvm::StringRef;
using names = std::initializer_list<StringRef>;

/// Whether the flag stops Clang before it links a program or a shared library. Most such flags, among them -c, -S and
/// -E, are in Clang's group of actions.
bool prevents_linking(const llvm::opt::Option& option) {
  using namespace llvm_versions::clang_driver::options;
  const auto flags = {OPT_Action_Group,
                      OPT_M,
                      OPT_MM,
                      OPT__analyze,
                      OPT_emit_ast,
                      OPT_fmodule_header,
                      OPT_fmodule_header_EQ,
                      OPT_emit_static_lib,
                      OPT_r,
                      OPT__HASH_HASH_HASH};
  return llvm::any_of(flags, [&](ID flag) { return option.matches(flag); });
}

/// Whether Clang precompiles the file as a header, which leaves nothing to link. `language` is the value of -x.
bool is_header(StringRef file, StringRef language) {
  if (language != "none") return language.contains("-header");
  return llvm::is_contained(names{"h", "H", "hh", "hpp", "hxx"}, file.rsplit('.').second);
}

class planner {
public:
  plan make(std::span<const std::string> words, const surroundings& where) && {
    for (const argument& given : parse_arguments(words))
      if (given.is_own)
        take_own_flag(given);
      else
        take_clang_argument(given);
    if (!m_targets.named && !m_targets.without_host)
      m_targets.add(where.default_targets, "FALX_TARGETS", m_plan.warnings);
    choose_host(where);
    add_architectures();
    if (m_sanitizers.checks_sycl()) m_targets = checked_targets();
    add_rocm(where);
    add_own_flags(where);
    add_onemath(where);
    if (m_has_linker_input && m_links) add_libraries(where);
    return std::move(m_plan);
  }

private:
  void take_own_flag(const argument& flag) {
    using namespace own_flags;
    const std::string value = flag.values.empty() ? "" : flag.values.back();
    switch (flag.option.getID()) {
    case OPT_sycl: m_announces_sycl = true; break;
    case OPT_sycl_standard: check_standard(value); break;
    case OPT_targets: m_targets.add(value, StringRef(flag.words[0]).split('=').first, m_plan.warnings); break;
    case OPT_architecture: m_architectures.push_back(value); break;
    case OPT_floating_point_model: m_plan.arguments.emplace_back(floating_point_flag(value)); break;
    case OPT_mkl_ilp64: m_plan.arguments.emplace_back("-DMKL_ILP64"); [[fallthrough]];
    case OPT_mkl: ask_for_mkl(value); break;
    case OPT_rocm:
      if (!value.empty()) m_rocm_places.push_back(value);
      break;
    case OPT_dump_folder: m_options.push_back("dump_directory=" + value); break;
    case OPT_disable: disable_optimisations(value); break;
    case OPT_plugin_option: m_options.push_back(value); break;
    case OPT_clang_flag: m_plan.arguments.push_back(value); break;
    default:
      if (flag.option.matches(OPT_vendor_flags)) take_vendor_flags(value);
    }
  }

  /// Passes the argument on to Clang as it was typed, apart from the few cases that return early, and notes what it
  /// says about the kind of build.
  void take_clang_argument(const argument& given) {
    using namespace llvm_versions::clang_driver::options;
    switch (given.option.getID()) {
    case OPT_save_temps_EQ:
      m_plan.warnings.push_back(given.words[0] +
                                " is ignored: kernels need one run of the compiler; try -ffalx-dump=FOLDER");
      return;
    case OPT_INPUT:
    case OPT__DASH_DASH:
      for (const std::string& file : given.values) take_input(file);
      return;
    case OPT_l:
      m_has_linker_input = true;
      if (given.values[0] != "sycl") break;
      m_plan.arguments.emplace_back("-lfalx");
      return;
    case OPT_fsanitize_EQ:
    case OPT_fno_sanitize_EQ:
    case OPT_fsanitize_recover_EQ:
    case OPT_fno_sanitize_recover_EQ: return llvm::append_range(m_plan.arguments, m_sanitizers.take(given));
    case OPT_ffp_contract:
      // The plugin cannot tell "on" from Clang's default, under which PTX also fuses across statements.
      if (given.values[0] == "on") m_options.emplace_back("contract=0");
      break;
    case OPT_help: m_plan.wants_help |= given.words[0] == "--help"; break; // -help prints Clang's own list.
    case OPT__version: m_plan.wants_version = true; break;
    case OPT_o: m_output = given.values[0]; break;
    case OPT_target: m_triple = given.values[0]; break;
    case OPT__sysroot_EQ: m_sysroot = given.values[0]; break;
    case OPT_L: m_library_folders.push_back(given.values[0]); break;
    case OPT_x: m_language = given.values[0]; break;
    case OPT_E: m_prints_text = true; break;
    case OPT_M:
    case OPT_MM: m_prints_rules = true; break;
    case OPT_dM:
    case OPT_frewrite_includes: m_prints_no_source = true; break;
    default: break;
    }
    m_links &= !prevents_linking(given.option);
    llvm::append_range(m_plan.arguments, given.words);
  }

  /// Clang is not given `--`, because it would take the libraries that follow for files. So a file whose name looks
  /// like a flag is passed as a path.
  void take_input(const std::string& file) {
    m_plan.reads_standard_input |= file == "-";
    (is_header(file, m_language) ? m_has_header : m_has_linker_input) = true;
    m_plan.arguments.push_back(file.starts_with('-') && file != "-" ? "./" + file : file);
  }

  /// Takes the GPU architectures from a list of flags for a vendor's compiler. Falx does not run that compiler, so it
  /// ignores the others.
  void take_vendor_flags(StringRef text) {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(text, words);
    for (const StringRef word : words)
      if (const auto list = parse_architecture(word.str())) m_architectures.push_back(*list);
  }

  void disable_optimisations(StringRef list) {
    std::string spelling = list.lower();
    llvm::replace(spelling, '_', '-');
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(spelling, words, ",; \t\r\n\"'");
    for (const std::string_view name : words) {
      if (name != lowering::all_optimisations && !llvm::is_contained(lowering::optimisation_names, name))
        throw usage_error(fmt::format("unknown optimisation '{}' in -ffalx-disable; use {}, or any of: {}", name,
                                      lowering::all_optimisations,
                                      llvm::join(llvm::ArrayRef(lowering::optimisation_names), ", ")));
      m_options.push_back(fmt::format("disabled={}", name));
    }
  }

  /// The back end that oneMath was built with decides how many threads it uses, so both modes are the same.
  void ask_for_mkl(StringRef mode) {
    if (!llvm::is_contained(names{"parallel", "sequential"}, mode.lower()))
      throw usage_error(fmt::format("unsupported mode '{}' in -qmkl; use parallel or sequential", mode.str()));
    m_wants_mkl = true;
  }

  static void check_standard(StringRef version) {
    if (!llvm::is_contained(names{"2020", "2017", "121", "1.2.1"}, version))
      throw usage_error(fmt::format("unknown version '{}' in -sycl-std; Falx implements 2020", version.str()));
  }

  /// Clang's flag for a value of Intel's -fp-model.
  static const char* floating_point_flag(StringRef model) {
    if (model.starts_with("fast")) return model == "fast=2" ? "-ffp-model=aggressive" : "-ffp-model=fast";
    if (model == "strict") return "-ffp-model=strict";
    if (llvm::is_contained(names{"precise", "source", "consistent"}, model)) return "-ffp-model=precise";
    throw usage_error(fmt::format("unknown model '{}' in -fp-model; use precise, fast or strict", model.str()));
  }

  /// Under a C compiler's name, falx++ may be given any triple, for code that has nothing to do with SYCL.
  void choose_host(const surroundings& where) {
    if (const image::host_architecture* named = architecture_of(m_triple))
      m_host = named;
    else if (!m_triple.empty() && (!where.is_c_compiler || m_announces_sycl))
      throw usage_error(describe_unsupported(m_triple));
    m_targets.fit_to(*m_host, m_plan.warnings);
  }

  bool is_cross() const { return m_host != &image::own_architecture; }
  bool is_for_x86() const { return m_host->name == "x86_64"; }

  /// Adds the GPU architectures without counting them as named targets: `--offload-arch=sm_90` alone narrows the PTX
  /// to that GPU, and the other targets are still built.
  void add_architectures() {
    const bool named = m_targets.named;
    for (const StringRef list : m_architectures) m_targets.add(list, "the GPU architecture", m_plan.warnings);
    m_targets.named = named;
  }

  /// It is not an error to find nothing, because only kernels that call the maths library need it.
  void add_rocm(const surroundings& where) {
    if (!m_targets.requests.contains(image::target::amdgcn)) return;
    const std::string folder = find_rocm_libraries(m_rocm_places.empty() ? where.rocm_places : m_rocm_places);
    if (!folder.empty()) m_options.push_back("rocm_libraries=" + folder);
  }

  /// Puts the flags that load Falx into Clang before the user's, so that the user's override them.
  void add_own_flags(const surroundings& where) {
    const std::string plugin = where.resource_directory + "/falx-plugin.so";
    std::vector<std::string> own{"--start-no-unused-arguments",
                                 "-O2",
                                 "-D__FALX__=1",
                                 "-isystem",
                                 where.resource_directory + "/include",
                                 "-fplugin=" + where.resource_directory + "/falx-clang-check.so",
                                 "-fplugin=" + plugin,
                                 "-fpass-plugin=" + plugin};
    // Arithmetic on `half` rounds at each step, as on a GPU. AArch64's always does, and Clang refuses the flag there.
    if (is_for_x86()) own.emplace_back("-fexcess-precision=16");
    // GNU's linker takes only one architecture.
    if (is_cross()) own.emplace_back("-fuse-ld=lld");
    if (where.is_c_compiler) own.emplace_back("--driver-mode=gcc");
    // conda-forge's Clang is configured with flags for the linker, and would link those alone.
    if (m_has_header && !m_has_linker_input && m_links) own.emplace_back("-c");
    // Code written for DPC++ tests this macro to learn whether it may include <sycl/sycl.hpp>.
    if (m_announces_sycl) own.emplace_back("-DSYCL_LANGUAGE_VERSION=202012L");
    if (m_sanitizers.checks_sycl()) llvm::append_range(own, checker_compile_flags(where.resource_directory));
    llvm::append_range(m_options, m_targets.plugin_options());
    m_options.push_back("resource_directory=" + where.resource_directory);
    for (const std::string& option : m_options) own.push_back("-fplugin-arg-falx-" + option);
    if (m_prints_rules || (m_prints_text && !m_prints_no_source))
      own.insert(own.end(),
                 {"-Xclang", "-plugin", "-Xclang", m_prints_rules ? "falx-dependencies" : "falx-preprocess"});
    own.emplace_back("--end-no-unused-arguments");
    m_plan.arguments.insert(m_plan.arguments.begin(), own.begin(), own.end());
  }

  /// oneMKL's headers need no flag, as with DPC++, and some of them need no library.
  void add_onemath(const surroundings& where) {
    if (!where.onemath.empty())
      llvm::append_range(m_plan.arguments, onemath_include_flags(where.onemath, where.resource_directory, m_wants_mkl));
    else if (m_wants_mkl)
      throw usage_error("-qmkl needs oneMath; build and install it as Falx's docs/libraries.md says, and set "
                        "ONEMATH_ROOT to the folder that holds include/oneapi/math.hpp and lib/libonemath.so");
  }

  void add_libraries(const surroundings& where) {
    m_plan.linked_file = m_output;
    const std::string folder =
        is_cross() ? find_cross_library(*m_host, {where.library_directory, m_sysroot, m_library_folders})
                   : where.library_directory;
    m_plan.libraries = {"-L" + folder, "-Xlinker", "-rpath", "-Xlinker", folder, "-Wl,--push-state,--as-needed",
                        "-lfalx"};
    // Objects that Falx 0.1.0 compiled call libmvec.
    if (is_for_x86()) m_plan.libraries.emplace_back("-lmvec");
    m_plan.libraries.emplace_back("-Wl,--pop-state");
    if (m_sanitizers.checks_sycl()) {
      // The checker intercepts libpthread's functions, so it must come before that library.
      std::erase(m_plan.arguments, "-lpthread");
      llvm::append_range(m_plan.libraries, checker_link_flags());
    }
    // The headers call these two, which glibc kept apart until 2.34.
    m_plan.libraries.emplace_back("-Wl,--push-state,--as-needed,-lpthread,-ldl,--pop-state");
    if (m_wants_mkl) llvm::append_range(m_plan.libraries, onemath_link_flags(where.onemath));
    // Intel's C compiler links C++'s libraries too when it is given -fsycl.
    if (where.is_c_compiler && m_announces_sycl) m_plan.libraries.insert(m_plan.libraries.end(), {"-lstdc++", "-lm"});
  }

  plan m_plan;
  target_set m_targets;
  sanitizer_set m_sanitizers;
  std::vector<std::string> m_architectures;
  std::vector<std::string> m_rocm_places;
  std::vector<std::string> m_options; ///< For the plugin.
  std::vector<std::string> m_library_folders;
  std::string m_triple;
  std::string m_sysroot;
  const image::host_architecture* m_host = &image::own_architecture;
  std::string m_output = "a.out";
  std::string m_language = "none";
  bool m_announces_sycl = false;
  bool m_wants_mkl = false;
  bool m_links = true;
  bool m_prints_text = false;
  bool m_prints_rules = false;
  bool m_prints_no_source = false; ///< With -E, Clang prints something other than the preprocessed file.
  bool m_has_header = false;
  bool m_has_linker_input = false;
};

} // namespace

plan make_plan(std::span<const std::string> arguments, const surroundings& where) {
  return planner().make(arguments, where);
}

} // namespace falx::driver

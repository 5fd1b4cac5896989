// Runs falx-spirv on the module, and collects its results. The work is done in a child process because LLVM's SPIR-V
// back end aborts on some input. translator/translate.cpp lists the passes.

#include "lowering/scratch_file.hpp"
#include "lowering/spirv/outcome.hpp"
#include "lowering/target.hpp"

#include <llvm/Support/Program.h>

#include <cstring>

namespace falx::lowering {
namespace {

using spirv::outcome;

class translation {
public:
  translation(llvm::Module& module, const options& settings)
      : m_module(module), m_settings(settings), m_kernels(kernels_of(module)) {}

  result run() && {
    if (llvm::Error error = translate_all())
      for (const std::string reason = llvm::toString(std::move(error)); !done();) omit(reason);
    return std::move(m_result);
  }

private:
  bool done() const { return m_result.kernels.size() == m_kernels.size(); }
  const image::kernel& next() const { return m_kernels[m_result.kernels.size()].description; }
  void omit(std::string reason) { m_result.kernels.push_back({.slot = next().slot, .omission = std::move(reason)}); }

  llvm::Error translate_all() {
    for (auto [file, suffix] : {std::pair{&m_input, "bc"}, {&m_output, "out"}, {&m_errors, "txt"}})
      if (llvm::Error error = file->create(suffix)) return error;
    if (llvm::Error error = m_input.write_bitcode(m_module)) return error;
    while (!done())
      if (llvm::Error failure = run_child()) return failure;
    return llvm::Error::success();
  }

  /// Runs falx-spirv on the remaining kernels. At least one gets code or an omission, unless the program cannot start.
  llvm::Error run_child() {
    const std::string program = m_settings.resource_directory + "/falx-spirv";
    std::vector<std::string> words{program,
                                   std::to_string(m_result.kernels.size()),
                                   m_output.path().str(),
                                   "resource_directory=" + m_settings.resource_directory,
                                   "dump_directory=" + m_settings.dump_directory,
                                   "show=" + m_settings.show,
                                   m_settings.verify ? "verify=1" : "verify=0",
                                   m_settings.fast_math ? "fast_math=1" : "fast_math=0"};
    for (const std::string& name : m_settings.disabled) words.push_back("disabled=" + name);
    std::string ending;
    bool not_started = false;
    llvm::sys::ExecuteAndWait(program, llvm::to_vector_of<llvm::StringRef>(words), std::nullopt,
                              {m_input.path(), std::nullopt, m_errors.path()}, 0, 0, &ending, &not_started);
    if (not_started) return llvm::createStringError("falx-spirv could not be run: " + ending);
    collect(m_output.take());
    const std::string errors = m_errors.take();
    if (done()) return llvm::Error::success();
    // With -ffalx-verify, broken IR is a fatal error, and not just a kernel that is left out.
    if (m_settings.verify && errors.find(" is broken after the step ") != std::string::npos)
      llvm::reportFatalInternalError(llvm::StringRef(errors));
    const llvm::StringRef cause = llvm::StringRef(errors.empty() ? ending : errors).split('\n').first;
    omit(("LLVM's SPIR-V back end stopped (" + cause.take_front(200) + ")").str());
    return llvm::Error::success();
  }

  void collect(llvm::StringRef bytes) {
    for (outcome one; !done() && bytes.size() >= sizeof one; bytes = bytes.drop_front(sizeof one + one.bytes)) {
      std::memcpy(&one, bytes.data(), sizeof one);
      if (bytes.size() - sizeof one < one.bytes) return;
      std::string payload(bytes.substr(sizeof one, one.bytes));
      if (one.level == 0) {
        omit(std::move(payload));
        continue;
      }
      const image::code code{.target = image::target::spirv,
                             .level = static_cast<std::uint32_t>(one.level),
                             .index = static_cast<std::uint32_t>(m_result.modules.size()),
                             .symbol = spirv::entry_point,
                             .sub_group_size = next().required_sub_group_size,
                             .static_local_bytes = one.static_local_bytes,
                             .flags = one.flags};
      m_result.kernels.push_back({.slot = next().slot, .codes = {code}});
      m_result.modules.push_back(std::move(payload));
    }
  }

  llvm::Module& m_module;
  const options& m_settings;
  std::vector<kernel> m_kernels;
  scratch_file m_input;
  scratch_file m_output;
  scratch_file m_errors;
  result m_result;
};

/// OpenCL has no barrier for part of a sub-group, so its devices have none of these.
bool needs_subsets(const image::kernel& described) {
  using enum sycl::aspect;
  return llvm::any_of(std::array{ext_oneapi_fragment, ext_oneapi_chunk, ext_oneapi_tangle, ext_oneapi_ballot_group,
                                 ext_oneapi_fixed_size_group, ext_oneapi_tangle_group},
                      [&](sycl::aspect each) { return (described.aspects & image::bit(each)) != 0; });
}

} // namespace

result lower_spirv(llvm::Module& module, const options& settings) {
  std::vector<lowered_kernel> left_out;
  for (const kernel& each : kernels_of(module)) {
    if (!needs_subsets(each.description)) continue;
    left_out.push_back({.slot = each.description.slot,
                        .omission = "it needs non-uniform groups, which OpenCL devices lack",
                        .expected = true});
    each.function->eraseFromParent();
  }
  result built = translation(module, settings).run();
  llvm::append_range(built.kernels, left_out);
  return built;
}

} // namespace falx::lowering

#include "lowering/ptx/code_generator.hpp"

#include "image/ptx_abi.hpp"
#include "lowering/ptx/user_ptx.hpp"
#include "lowering/scratch_file.hpp"
#include "support/llvm_versions.hpp"

#include <fmt/format.h>
#include <llvm/Support/Program.h>

namespace falx::lowering::ptx {
namespace {

/// The first PTX that knows each compute capability, where that is later than our oldest.
constexpr std::pair<unsigned, std::uint32_t> first_isa_versions[] = {
    {88, 90}, {89, 78}, {90, 78}, {100, 86}, {101, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88}};

/// The versions to try for a kernel that compiles with the newest.
constexpr std::uint32_t isa_versions[] = {image::ptx_oldest_isa_version, 78, 80, 81, 82, 83, 84, 85, 86, 87, 88};

/// Runs falx-ptx on one module, as often as needed.
class child_compiler {
public:
  child_compiler(unsigned level, const options& settings) : m_level(level), m_settings(settings) {}

  llvm::Error prepare(const llvm::Module& module) {
    for (auto [file, suffix] : {std::pair{&m_input, "bc"}, {&m_output, "ptx"}, {&m_errors, "txt"}})
      if (llvm::Error error = file->create(suffix)) return error;
    return m_input.write_bitcode(module);
  }

  /// Returns whether it succeeded. If so `latest` is its result, and otherwise `failure` says why not.
  bool compile(std::uint32_t isa_version) {
    const std::string program = m_settings.resource_directory + "/falx-ptx";
    const std::string words[] = {program, std::to_string(m_level), std::to_string(isa_version),
                                 std::to_string(m_settings.optimisation)};
    std::string ending;
    bool not_started = false;
    const int status =
        llvm::sys::ExecuteAndWait(program, llvm::to_vector_of<llvm::StringRef>(words), std::nullopt,
                                  {m_input.path(), m_output.path(), m_errors.path()}, 0, 0, &ending, &not_started);
    std::string text = m_output.take();
    const std::string errors = m_errors.take();
    if (status == 0)
      latest = {std::move(text), isa_version};
    else
      failure = not_started ? "falx-ptx could not be run: " + ending : explain(errors.empty() ? ending : errors);
    return status == 0;
  }

  emitted_ptx latest{};
  std::string failure;

private:
  std::string explain(llvm::StringRef errors) const {
    llvm::StringRef cause = errors.split('\n').first;
    if (!cause.consume_front("Cannot select: "))
      return fmt::format("LLVM's PTX back end refused it for sm_{} ({})", m_level, cause.take_front(200).str());
    const std::string what =
        cause.consume_front("intrinsic %") ? "an intrinsic, " + cause.str() + "," : "an instruction";
    return fmt::format(
        "it uses {} that sm_{} lacks; test __SYCL_CUDA_ARCH__ around that, or name a newer GPU in -fsycl-targets", what,
        m_level);
  }

  unsigned m_level;
  const options& m_settings;
  scratch_file m_input;
  scratch_file m_output;
  scratch_file m_errors;
};

} // namespace

std::uint32_t oldest_isa_version(unsigned level, const image::kernel& described) {
  const bool large = described.argument_bytes > image::ptx_argument_room(image::ptx_parameter_bytes);
  std::uint32_t version = large ? image::ptx_large_parameters_isa_version : image::ptx_oldest_isa_version;
  for (const auto [known, first] : first_isa_versions)
    if (known == level) version = std::max(version, first);
  return version;
}

std::unique_ptr<llvm::TargetMachine> make_ptx_machine(unsigned level, std::uint32_t isa_version,
                                                      unsigned optimisation) {
  return make_machine("nvptx64-nvidia-cuda", "sm_" + std::to_string(level), "+ptx" + std::to_string(isa_version),
                      optimisation < 2 ? 1 : 3);
}

code_generator::code_generator(unsigned level, std::uint32_t isa_version, const options& settings)
    : m_level(level), m_isa_version(isa_version), m_settings(settings),
      m_machine(make_ptx_machine(level, isa_version, settings.optimisation)), m_passes(m_machine.get()) {}

llvm::Expected<emitted_ptx> code_generator::generate(llvm::Module& module) {
  verify(module, "ptx");
  if (uses(module, user_ptx::anything)) return generate_in_child(module);
  llvm::Expected<std::string> text = emit(module, *m_machine, output_kind::assembly);
  if (!text) return text.takeError();
  return emitted_ptx{std::move(*text), m_isa_version};
}

llvm::Expected<emitted_ptx> code_generator::generate_in_child(const llvm::Module& module) const {
  child_compiler child(m_level, m_settings);
  if (llvm::Error error = child.prepare(module)) return error;
  if (child.compile(m_isa_version)) return std::move(child.latest);
  if (!child.compile(llvm_versions::ptx_newest_isa_version)) return llvm::createStringError(child.failure);
  // In a binary search, the last success is the one with the oldest version.
  llvm::partition_point(isa_versions,
                        [&](std::uint32_t version) { return version <= m_isa_version || !child.compile(version); });
  return std::move(child.latest);
}

} // namespace falx::lowering::ptx

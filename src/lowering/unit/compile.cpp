#include "lowering/unit/compile.hpp"

#include "lowering/neutral/marks.hpp"
#include "lowering/neutral/neutral.hpp"
#include "lowering/pipeline.hpp"
#include "lowering/steps.hpp"
#include "lowering/unit/bitcode.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <future>

namespace falx::lowering {
namespace {

using severity = diagnostic::severity;

struct target_output {
  result lowered;
  std::string bitcode;
};

/// Intrinsics and assembly need the features that their source was compiled for, at every level. This runs after the
/// CPU target, which inlines the marked calls and sets each level's own features.
void restore_host_features(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || !call->hasFnAttr(marks::host_features)) continue;
      const llvm::StringRef own = function.getFnAttribute("target-features").getValueAsString();
      const llvm::StringRef needed = call->getFnAttr(marks::host_features).getValueAsString();
      if (!own.contains(needed)) function.addFnAttr("target-features", (needed + (own.empty() ? "" : ",") + own).str());
    }
}

target_output run_target(image::target which, const std::string& bitcode, const options& settings) {
  llvm::LLVMContext context;
  const auto module = from_bitcode(bitcode, context);
  if (which == image::target::ptx) return {lower_ptx(*module, settings)};
  if (which == image::target::spirv) return {lower_spirv(*module, settings)};
  result lowered = lower_host(*module, settings);
  run_step(*module, settings, "restore-host-features", restore_host_features);
  verify(*module, "lower_host");
  return {std::move(lowered), to_bitcode(*module)};
}

class unit_builder {
public:
  explicit unit_builder(neutral_modules& neutral)
      : m_neutral(neutral), m_unit{.imports = neutral.imports, .diagnostics = neutral.diagnostics} {
    for (const checked_kernel& checked : neutral.kernels) {
      m_positions[checked.description.slot] = m_unit.kernels.size();
      m_unit.kernels.push_back(checked.description);
    }
  }

  compiled_unit build(const options& settings) && {
    if (m_unit.failed() || kernels_of(*m_neutral.simplified).empty()) return std::move(m_unit);
    const std::string for_host = to_bitcode(m_neutral.debuggable ? *m_neutral.debuggable : *m_neutral.simplified);

    std::vector<image::target> others;
    if (settings.ptx) others.push_back(image::target::ptx);
    if (settings.spirv) others.push_back(image::target::spirv);
    omit_host_only(others);
    if (kernels_of(*m_neutral.simplified).empty()) others.clear();
    const std::string for_others = others.empty() ? "" : to_bitcode(*m_neutral.simplified);

    std::vector<std::future<target_output>> running;
    for (const image::target which : others)
      running.push_back(std::async(std::launch::async, [&, which] { return run_target(which, for_others, settings); }));
    collect(image::target::host, run_target(image::target::host, for_host, settings));
    for (auto [which, output] : llvm::zip(others, running)) collect(which, output.get());
    return std::move(m_unit);
  }

private:
  void omit_host_only(llvm::ArrayRef<image::target> others) {
    for (auto [checked, described] : llvm::zip(m_neutral.kernels, m_unit.kernels)) {
      diagnostic warning = checked.host_only;
      if (warning.text.empty() || described.unfinished || others.empty()) continue;
      for (const image::target which : others) described.omissions.push_back({which, warning.text});
      warning.text = "kernel '" + described.name + "' is built for the CPU alone: " + warning.text;
      m_unit.diagnostics.push_back(std::move(warning));
    }
    keep_kernels(*m_neutral.simplified,
                 [&](std::uint32_t slot) { return m_neutral.kernels[m_positions[slot]].host_only.text.empty(); });
  }

  void collect(image::target which, target_output output) {
    llvm::append_range(m_unit.diagnostics, output.lowered.diagnostics);
    for (lowered_kernel& lowered : output.lowered.kernels) {
      const std::size_t position = m_positions[lowered.slot];
      image::kernel& described = m_unit.kernels[position];
      for (image::code& code : lowered.codes) {
        code.index = which == image::target::host ? m_unit.host_functions.size() : m_unit.modules.size() + code.index;
        for (image::alternative& other : code.alternatives) other.index += m_unit.modules.size();
        if (which == image::target::host) m_unit.host_functions.push_back(code.symbol);
        described.codes.push_back(std::move(code));
      }
      if (lowered.omission.empty()) continue;
      described.omissions.push_back({which, lowered.omission});
      if (lowered.expected) continue;
      diagnostic warning = m_neutral.kernels[position].location;
      warning.level = severity::warning;
      warning.text = "kernel '" + described.name + "' is left out of the " + std::string(image::name_of(which)) +
                     " target: " + lowered.omission;
      m_unit.diagnostics.push_back(std::move(warning));
    }
    llvm::append_range(m_unit.modules, output.lowered.modules);
    if (which == image::target::host) m_unit.host_bitcode = std::move(output.bitcode);
  }

  neutral_modules& m_neutral;
  compiled_unit m_unit;
  llvm::DenseMap<std::uint32_t, std::size_t> m_positions; ///< From slot to kernel.
};

} // namespace

bool compiled_unit::failed() const {
  return llvm::any_of(diagnostics, [](const diagnostic& each) { return each.level == severity::error; });
}

compiled_unit compile_unit(const std::string& extracted_bitcode, const options& settings) {
  llvm::LLVMContext context;
  neutral_modules neutral = make_neutral(from_bitcode(extracted_bitcode, context), settings);
  return unit_builder(neutral).build(settings);
}

} // namespace falx::lowering

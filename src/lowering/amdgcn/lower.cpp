// The amdgcn target's list of passes. A file's kernels share one code object for each level, because the driver has
// nothing to compile.
//
// Unless its header says otherwise, a pass holds for any control flow, for integers of any width, and beside the user's
// own intrinsics and assembly. It changes neither which convergent operations a work-item runs nor their order.

#include "lowering/amdgcn/address_spaces.hpp"
#include "lowering/amdgcn/atomics.hpp"
#include "lowering/amdgcn/code_generator.hpp"
#include "lowering/amdgcn/entry.hpp"
#include "lowering/amdgcn/half_products.hpp"
#include "lowering/amdgcn/host_layouts.hpp"
#include "lowering/amdgcn/local_memory.hpp"
#include "lowering/amdgcn/maths.hpp"
#include "lowering/amdgcn/printf.hpp"
#include "lowering/amdgcn/remote_atomics.hpp"
#include "lowering/amdgcn/retarget.hpp"
#include "lowering/amdgcn/unsupported.hpp"
#include "lowering/step_runner.hpp"
#include "lowering/transforms/contraction.hpp"
#include "lowering/transforms/null_pointers.hpp"
#include "lowering/transforms/portable_forms.hpp"
#include "lowering/transforms/reducible.hpp"
#include "lowering/transforms/texture_branches.hpp"
#include "lowering/transforms/wide_subsets.hpp"
#include "support/llvm_versions.hpp"

#include <fmt/format.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering {
namespace amdgcn {
namespace {

/// Builds kernels for one level. `chosen` holds positions among the module's kernels, which are also those of the
/// result.
class pipeline {
public:
  pipeline(const llvm::Module& source, image::amdgcn_level level, const options& settings, result& built)
      : m_source(source), m_level(level), m_settings(settings), m_built(built), m_machine(make_amdgcn_machine(level)),
        m_passes(m_machine.get(), {.vectorise_straight_lines = true}), m_steps(settings, m_passes) {}

  /// If the back end refuses the kernels, each half of them is tried alone, so that only those at fault are left out.
  void run(llvm::ArrayRef<std::size_t> chosen) {
    if (chosen.empty()) return;
    const std::unique_ptr<llvm::Module> module = copy_with(chosen);
    std::vector<image::code> codes = make_entries(*module);
    if (!add_maths(*module)) return;
    finish(*module);

    llvm::Expected<std::string> code_object = generate(*module, m_level, m_settings);
    if (code_object) return record(chosen, std::move(codes), std::move(*code_object));
    const std::string reason = llvm::toString(code_object.takeError());
    if (chosen.size() == 1) {
      lowered_kernel& lowered = m_built.kernels[chosen.front()];
      std::tie(lowered.omission, lowered.expected) = std::pair(reason, false);
      return;
    }
    run(chosen.take_front(chosen.size() / 2));
    run(chosen.drop_front(chosen.size() / 2));
  }

private:
  std::unique_ptr<llvm::Module> copy_with(llvm::ArrayRef<std::size_t> chosen) {
    std::unique_ptr<llvm::Module> module = llvm::CloneModule(m_source);
    for (const auto [position, each] : llvm::enumerate(kernels_of(*module)))
      if (!llvm::is_contained(chosen, position)) each.function->eraseFromParent();
    m_passes.run(*module, "globaldce");
    return module;
  }

  /// Turns the neutral kernels into entry points, and describes those.
  std::vector<image::code> make_entries(llvm::Module& module) {
    std::vector<image::code> codes;
    m_steps.step(module, "wide-subsets", answer_wide_subsets, m_level.wavefront_size() > 32);
    m_steps.step(module, "retarget", retarget, m_level, m_settings);
    m_steps.step(module, "entry", [&](llvm::Module& unit) {
      for (const kernel& source : kernels_of(unit))
        codes.push_back(describe(source.description, make_entry(source, m_level, m_settings)));
    });
    m_steps.step(module, "printf", lower_printf, m_passes, m_settings);
    m_steps.step(module, "address-spaces", assign_address_spaces, m_machine->createDataLayout());
    m_steps.step(module, "local-memory", declare_local_memory);
    m_steps.step_each(module, "atomics", lower_atomics);
    if (m_settings.contract) m_steps.optimise_each(module, "fp-contract", allow_contraction);
    return codes;
  }

  image::code describe(const image::kernel& described, llvm::Function& entry) const {
    return {.target = image::target::amdgcn,
            .level = m_level.encode(),
            .isa_version = code_object_version(m_level),
            .symbol = entry.getName().str(),
            .sub_group_size = sub_group_width(described, m_level),
            .flags = prints(entry) ? image::amdgcn_prints : 0};
  }

  /// Returns false, having reported an error, if the library is needed and absent.
  bool add_maths(llvm::Module& module) {
    m_steps.step(module, "maths", call_maths_library);
    const llvm::StringRef needed = needed_maths(module);
    if (needed.empty()) return true;
    if (!m_settings.rocm_libraries.empty()) {
      m_steps.step(module, "maths-library", link_maths_library, m_level, m_settings.rocm_libraries);
      return true;
    }
    m_built.diagnostics.push_back(
        {.text = fmt::format("'{}' on AMD GPUs needs ROCm's device libraries, and ocml.bc was not found: install the "
                             "package rocm-device-libs, from ROCm or conda-forge, and name its folder with --rocm-path "
                             "or ROCM_PATH unless that is /opt/rocm",
                             needed.str())});
    return false;
  }

  void finish(llvm::Module& module) {
    m_steps.step(module, "null-pointers", hide_null_pointers);
    m_steps.optimise(module, "simplify-amdgcn",
                     m_steps.llvm_passes(m_settings.optimisation >= 2 ? "default<O3>" : "default<O1>"));
    m_steps.step(module, "null-pointers", hide_null_pointers);
    // This finds which of the driver's inputs a kernel does without. LLVM's pipelines above include it.
    if (!is_enabled(m_settings, "simplify-amdgcn"))
      m_steps.step(module, "kernel-inputs", m_steps.llvm_passes("amdgpu-attributor"));
    if (!m_settings.fast_math) {
      m_steps.step_each(module, "half-products", fence_half_conversions);
      m_steps.step_each(module, "real-atomics", keep_real_atomics_apart);
    }
    if (!llvm_versions::amdgcn_expands_remote_atomics)
      m_steps.step(module, "remote-atomics", expand_remote_atomics, *m_machine);
    m_steps.step_each(module, "reducible", make_reducible);
    dump(module, m_settings, m_level.target_id());
  }

  void record(llvm::ArrayRef<std::size_t> chosen, std::vector<image::code> codes, std::string code_object) {
    for (auto [position, code] : llvm::zip_equal(chosen, codes)) {
      code.index = m_built.modules.size();
      code.static_local_bytes = static_local_bytes(code_object, code.symbol);
      m_built.kernels[position].codes.push_back(std::move(code));
    }
    m_built.modules.push_back(std::move(code_object));
  }

  const llvm::Module& m_source;
  image::amdgcn_level m_level;
  const options& m_settings;
  result& m_built;
  std::unique_ptr<llvm::TargetMachine> m_machine;
  pass_runner m_passes;
  step_runner m_steps;
};

} // namespace
} // namespace amdgcn

result lower_amdgcn(llvm::Module& module, const options& settings) {
  const llvm::DataLayout layout = amdgcn::make_amdgcn_machine({0x900})->createDataLayout();
  run_step(module, settings, "textures", use_software_textures);
  run_step(module, settings, "portable-matrices", drop_tensor_cores);
  run_step(module, settings, "portable-bfloat16", keep_portable_bfloat16);
  run_step(module, settings, "host-layouts", amdgcn::spell_out_host_layouts, layout);

  const std::vector<kernel> kernels = kernels_of(module);
  result built;
  std::vector<std::size_t> supported;
  for (const auto [position, source] : llvm::enumerate(kernels)) {
    built.kernels.push_back({.slot = source.description.slot, .omission = amdgcn::find_unsupported(source, layout)});
    if (built.kernels.back().omission.empty()) supported.push_back(position);
  }
  // A kernel that one level cannot take keeps its code for the others.
  for (const image::amdgcn_level level : llvm::map_range(settings.levels, image::amdgcn_level::decode)) {
    std::vector<std::size_t> chosen;
    for (const std::size_t position : supported) {
      lowered_kernel& lowered = built.kernels[position];
      if (std::string reason = amdgcn::find_impossible_request(kernels[position], level); reason.empty())
        chosen.push_back(position);
      else if (lowered.omission.empty())
        std::tie(lowered.omission, lowered.expected) = std::pair(std::move(reason), true);
    }
    amdgcn::pipeline(module, level, settings, built).run(chosen);
  }
  return built;
}

} // namespace falx::lowering

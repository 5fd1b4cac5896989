// Each kernel gets a PTX module of its own, so that the driver compiles only those that a run launches.

#include "lowering/builtins.hpp"
#include "lowering/pipeline.hpp"
#include "lowering/ptx/steps.hpp"
#include "lowering/steps.hpp"
#include "lowering/transforms/driver_collectives.hpp"
#include "lowering/transforms/extensions.hpp"
#include "lowering/transforms/isolate.hpp"
#include "lowering/transforms/item_arrays.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

namespace falx::lowering {
namespace ptx {
namespace {

constexpr const char* triple = "nvptx64-nvidia-cuda";

/// The first PTX that knows each compute capability, where that is later than our oldest.
constexpr std::pair<unsigned, std::uint32_t> first_isa_versions[] = {
    {88, 90}, {89, 78}, {90, 78}, {100, 86}, {101, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88}};

std::uint32_t isa_version_for(unsigned level, const image::kernel& described) {
  const bool large = described.argument_bytes > image::ptx_argument_room(image::ptx_parameter_bytes);
  std::uint32_t version = large ? image::ptx_large_parameters_isa_version : image::ptx_oldest_isa_version;
  for (const auto [known, first] : first_isa_versions)
    if (known == level) version = std::max(version, first);
  return version;
}

/// What no NVIDIA GPU can do for this kernel, as its source asks; or empty.
std::string impossible_request(const image::kernel& described) {
  if (const auto size = described.required_sub_group_size; size != 0 && size != image::ptx_sub_group_size)
    return "it requires sub-groups of " + std::to_string(size) + ", and NVIDIA GPUs have 32";
  const auto [x, y, z] = described.required_group_size;
  if (const std::uint64_t size = std::uint64_t{x} * y * z; size > image::ptx_max_group_size || z > 64)
    return "it requires work-groups larger than NVIDIA GPUs have";
  return {};
}

void retarget(llvm::Module& module, const llvm::TargetMachine& machine, const options& settings) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  if (settings.debug_info)
    keep_line_numbers(module);
  else
    llvm::StripDebugInfo(module);
  for (llvm::Function& function : module) {
    function.removeFnAttr("frame-pointer");
    function.removeFnAttr(llvm::Attribute::UWTable);
    drop_driver_collectives(function);
    shorten_item_arrays(function, image::ptx_max_group_size);
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function))
      if (builtin_called(*call) == builtin::is_cpu) replace(*call, llvm::ConstantInt::getFalse(module.getContext()));
  }
}

/// LLVM's own passes, as a step.
struct llvm_passes {
  pass_runner& runner;
  std::string_view pipeline;

  void operator()(auto& unit) const { runner.run(unit, pipeline); }
};

class target {
public:
  target(unsigned level, std::uint32_t isa_version, const options& settings)
      : m_level(level), m_isa_version(isa_version), m_settings(settings),
        m_machine(make_machine(triple, "sm_" + std::to_string(level), "+ptx" + std::to_string(isa_version),
                               settings.optimisation < 2 ? 1 : 3)),
        m_passes(m_machine.get()) {}

  /// Adds the kernel's module to `modules`. This function and the three after it are the whole pipeline.
  llvm::Expected<image::code> build(const kernel& original, std::vector<std::string>& modules) {
    const std::unique_ptr<llvm::Module> module = isolate(*original.function);
    if (const std::string reason = find_unsupported(*module, m_machine->createDataLayout()); !reason.empty())
      return llvm::createStringError(reason);
    local_memory_layout local;
    entry_point entry{};
    step(*module, "retarget", retarget, *m_machine, m_settings);
    if (m_settings.contract) optimise_each(*module, "fp-contract", allow_contraction);
    step(*module, "fold-constants", passes("function(instsimplify,simplifycfg),globaldce"));
    step(*module, "local-memory", [&](llvm::Module& unit) { local = place_local_memory(unit); });
    step(*module, "entry", [&](llvm::Module& unit) {
      entry = make_entry({unit.getFunction(original.function->getName()), original.description}, m_settings);
    });
    improve(*entry.function);
    const std::unique_ptr<llvm::Module> second = llvm::CloneModule(*module);

    const image::code code{.target = image::target::ptx,
                           .level = m_level,
                           .isa_version = m_isa_version,
                           .index = static_cast<std::uint32_t>(modules.size()),
                           .symbol = entry.function->getName().str(),
                           .sub_group_size = image::ptx_sub_group_size,
                           .static_local_bytes = local.static_bytes,
                           .flags = image::ptx_flags{entry.items_per_thread, local.held_by_launch}.encode()};
    llvm::Expected<std::string> text = finish(*entry.function, "ptx-");
    if (!text) return text.takeError();
    llvm::Expected<std::string> more = build_second_version(*second->getFunction(code.symbol));
    if (!more) return more.takeError();
    modules.push_back(*text + *more);
    return code;
  }

private:
  /// The steps that both versions of a kernel share.
  void improve(llvm::Function& entry) {
    llvm::Module& module = *entry.getParent();
    optimise(entry, "specialize-arguments", mark_steady_arguments);
    optimise(entry, "global-pointers", assume_global_arguments);
    step(module, "printf", lower_reports, m_settings);
    step(module, "null-pointers", hide_null_pointers);
    // Maths is hoisted and merged while each function is still one instruction.
    // A few more instructions cost less than a branch that a warp may split at.
    optimise(module, "simplify-ptx",
             passes("function(infer-address-spaces,early-cse,simplifycfg<bonus-inst-threshold=4>,loop-mssa(licm))"));
    if (thorough()) optimise_each(module, "select-to-branch", restore_branches);
    if (thorough()) optimise_each(module, "unroll-loops", request_unrolling);
    step(module, "maths", lower_maths, m_settings);
    optimise(module, "simplify-ptx", passes(thorough() ? "default<O3>" : "default<O1>"));
    step(module, "null-pointers", hide_null_pointers);
    if (thorough()) optimise(module, "simplify-ptx", passes("function(infer-address-spaces)"));
    optimise(entry, "relative-shuffles", simplify_shuffles);
    optimise_each(module, "widen-copies", widen_transfers);
    step(module, "odd-variables", widen_odd_variables);
    step(entry, "circular-constants", write_circular_constants);
    optimise(entry, "read-only-loads", mark_read_only_loads);
  }

  /// Returns what follows the first version in the module, which is nothing if a second would gain nothing.
  llvm::Expected<std::string> build_second_version(llvm::Function& entry) {
    std::string premise;
    if (thorough())
      optimise(entry, "noalias-version", [&](llvm::Function& unit) { premise = assume_pointers_apart(unit); });
    if (premise.empty()) return "";
    optimise(entry, "read-only-loads", mark_read_only_loads);
    optimise(entry, "simplify-ptx",
             passes("infer-alignment,early-cse<memssa>,loop-mssa(licm),gvn,dse,instcombine<no-verify-fixpoint>,"
                    "simplifycfg,adce"));
    llvm::Expected<std::string> text = finish(entry, "ptx-apart-");
    if (!text) return text.takeError();
    return '\0' + premise + *text;
  }

  /// The last steps of each version. LLVM's optimiser would undo them, so none of its passes follows.
  llvm::Expected<std::string> finish(llvm::Function& entry, std::string_view label) {
    llvm::Module& module = *entry.getParent();
    optimise_each(module, "restore-extensions", restore_extensions);
    optimise_each(module, "narrow-divisions", keep_divisions_narrow);
    step(module, "null-pointers", hide_null_pointers);
    step(entry, "argument-comparisons", compare_argument_addresses_as_integers);
    for (llvm::Function& function : module)
      if (!function.isDeclaration()) step(function, "loop-exits", expose_loop_exits);
    if (thorough()) optimise(entry, "hoist-loads", start_loads_early);
    optimise(entry, "dependent-launch", mark_waits);
    step(module, "converge-barriers", converge_before_barriers);
    step(module, "atomics", lower_atomics, m_settings);
    dump(module, m_settings, std::string(label) + entry.getName().str());
    verify(module, "ptx");
    llvm::Expected<std::string> text = emit(module, *m_machine, output_kind::assembly);
    if (!text) return text.takeError();
    return avoid_driver_faults(*text);
  }

  bool thorough() const { return m_settings.optimisation >= 2; }

  void step(auto& unit, std::string_view name, auto&&... call) { run_step(unit, m_settings, name, call...); }
  void optimise(auto& unit, std::string_view name, auto&& pass) { run_optimisation(unit, m_settings, name, pass); }
  void optimise_each(llvm::Module& module, std::string_view name, void (*pass)(llvm::Function&)) {
    for (llvm::Function& function : module)
      if (!function.isDeclaration()) optimise(function, name, pass);
  }

  llvm_passes passes(std::string_view pipeline) { return {m_passes, pipeline}; }

  unsigned m_level;
  std::uint32_t m_isa_version;
  const options& m_settings;
  std::unique_ptr<llvm::TargetMachine> m_machine;
  pass_runner m_passes;
};

class ptx_builder {
public:
  explicit ptx_builder(const options& settings) : m_settings(settings), m_levels(settings.ptx_levels) {
    if (m_levels.empty()) m_levels.push_back(image::ptx_oldest_level);
  }

  result build(llvm::Module& module) && {
    for (const kernel& source : kernels_of(module)) m_result.kernels.push_back(lower(source));
    return std::move(m_result);
  }

private:
  lowered_kernel lower(const kernel& source) {
    const image::kernel& described = source.description;
    lowered_kernel lowered{.slot = described.slot, .omission = impossible_request(described), .expected = true};
    if (!lowered.omission.empty()) return lowered;
    if (const auto room = image::ptx_argument_room(image::ptx_large_parameter_bytes); described.argument_bytes > room)
      return {.slot = described.slot,
              .omission = "it captures " + std::to_string(described.argument_bytes) + " bytes, and NVIDIA GPUs take " +
                          std::to_string(room)};

    for (const unsigned level : m_levels) {
      const std::uint32_t version = isa_version_for(level, described);
      target& chosen = m_targets.try_emplace({level, version}, level, version, m_settings).first->second;
      llvm::Expected<image::code> code = chosen.build(source, m_result.modules);
      if (!code) return {.slot = described.slot, .omission = llvm::toString(code.takeError())};
      lowered.codes.push_back(std::move(*code));
    }
    return lowered;
  }

  const options& m_settings;
  std::vector<unsigned> m_levels;
  std::map<std::pair<unsigned, std::uint32_t>, target> m_targets;
  result m_result;
};

} // namespace
} // namespace ptx

result lower_ptx(llvm::Module& module, const options& settings) { return ptx::ptx_builder(settings).build(module); }

} // namespace falx::lowering

// The list of steps that make a neutral module, and the checks between them.

#include "lowering/neutral/neutral.hpp"

#include "lowering/checked/marks.hpp"
#include "lowering/marks.hpp"
#include "lowering/neutral/checking.hpp"
#include "lowering/neutral/hierarchy.hpp"
#include "lowering/neutral/steps.hpp"
#include "lowering/pipeline.hpp"
#include "lowering/slow_passes.hpp"
#include "lowering/steps.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering {

namespace {

using namespace neutral;

void note_imports(const verdict& judged, neutral_modules& result) {
  for (const llvm::Function* import : judged.imports)
    if (!llvm::is_contained(result.imports, import->getName())) result.imports.push_back(import->getName().str());
}

void warn_of_undeclared_aspects(const kernel& judged, image::aspect_mask used, neutral_modules& result) {
  if (!judged.function->hasFnAttribute(marks::declared_aspects)) return;
  for (const auto [position, name] : llvm::enumerate(image::aspect_names))
    if (((used & ~judged.description.aspects) >> position & 1) != 0)
      result.diagnostics.push_back(diagnose(diagnostic::severity::warning, judged,
                                            "kernel '" + judged.description.name + "' uses aspect::" +
                                                std::string(name) + ", which its device_has does not list"));
}

void check_exports(const llvm::Module& module, neutral_modules& result) {
  for (const llvm::Function& function : module) {
    if (!is_exported(function)) continue;
    const verdict judged =
        check(function, "SYCL_EXTERNAL function '" + llvm::demangle(function.getName()) + "'", nullptr);
    llvm::append_range(result.diagnostics, judged.errors);
    note_imports(judged, result);
  }
}

/// Checks each kernel, and resolves the launch of each that can be lowered now. Returns the slots of those.
llvm::DenseSet<std::uint32_t> check_kernels(llvm::Module& module, const options& settings, neutral_modules& result) {
  llvm::DenseSet<std::uint32_t> finished;
  for (kernel& each : kernels_of(module)) {
    image::kernel& described = each.description;
    const verdict judged = check(*each.function, "kernel '" + described.name + "'", &described);
    llvm::append_range(result.diagnostics, judged.errors);
    note_imports(judged, result);
    warn_of_undeclared_aspects(each, judged.aspects, result);
    described.aspects |= judged.aspects;
    described.unfinished = !judged.imports.empty();
    if (!described.unfinished && judged.errors.empty()) {
      resolve_launch(each);
      after_step(*each.function, settings, "resolve-launch");
      finished.insert(described.slot);
    }
    result.kernels.push_back(
        {described, diagnose(diagnostic::severity::note, each, ""), judged.host_only, judged.unavailable});
  }
  return finished;
}

/// Runs the steps for the unsimplified module. In that module a call through a pointer stays indirect, and may hide a
/// function that must be inlined. If it does, the module is dropped, and the CPU gets the simplified one too.
void finish_debuggable(neutral_modules& result, const options& settings) {
  llvm::Module& module = *result.debuggable;
  const bool is_checked = checked::has_checked_kernels(module);
  if (is_checked) run_step(module, settings, "mark-reads", checked::mark_reads);
  run_step(module, settings, "flatten-minimal", flatten, settings, flattening::minimal);
  if (is_checked) run_step(module, settings, "share-group-variables", share_group_variables);
  if (is_checked) run_step(module, settings, "inline-for-checking", inline_for_checking);
  remove_unused(module);
  if (llvm::any_of(module, [](const llvm::Function& each) { return !is_kernel(each) && depends_on_launch(each); }))
    return result.debuggable.reset();
  for (kernel& each : kernels_of(module)) {
    image::kernel& described = llvm::find_if(result.kernels, [&](const checked_kernel& known) {
                                 return known.description.slot == each.description.slot;
                               })->description;
    each.description = described;
    resolve_launch(each);
    described = each.description; // Dead code may have bound more variables.
  }
  remove_unused(module);
  run_step(module, settings, "define-dead-variables", define_dead_variables);
}

} // namespace

void finish_unrolling(llvm::Module& module) {
  if (!unroll_deferred_loops(module)) return;
  rewrite_intrinsics(module);
  restore_library_calls(module);
}

void keep_kernels(llvm::Module& module, llvm::function_ref<bool(std::uint32_t slot)> keep) {
  bool changed = false;
  for (const kernel& each : kernels_of(module)) {
    if (keep(each.description.slot)) continue;
    each.function->eraseFromParent();
    changed = true;
  }
  if (changed) remove_unused(module);
}

neutral_modules make_neutral(std::unique_ptr<llvm::Module> extracted, const options& settings, bool wants_debuggable) {
  llvm::Module& module = *extracted;
  neutral_modules result{std::move(extracted)};
  dump(module, settings, "extracted");

  run_step(module, settings, "remove-host-details", remove_host_details);
  if (!is_enabled(settings, "skip-slow-passes")) keep_slow_passes(module);
  run_step(module, settings, "relax-strict-fp", relax_strict_fp);
  run_step(module, settings, "replace-computed-gotos", replace_computed_gotos);
  run_step(module, settings, "replace-library-failures", replace_library_failures);
  run_step(module, settings, "remove-library-recursion", remove_library_recursion);
  run_step(module, settings, "replace-library-calls", replace_library_calls, settings);
  run_step(module, settings, "retype-coerced-pointers", retype_coerced_pointers);
  run_step(module, settings, "lower-matrices", lower_matrices);
  run_step(module, settings, "internalise", internalise, true);
  run_step(module, settings, "assume-convergence", assume_convergence);
  run_optimisation(module, settings, "noalias-captures", promise_constant_arguments);
  std::unique_ptr<llvm::Module> hierarchical = copy_hierarchical_kernels(module, settings);
  run_step(module, settings, "serial-groups", keep_groups_serial);
  // The checker needs every access of the source, and no other. So it starts from the unsimplified module.
  run_step(module, settings, "find-checked-kernels", checked::find_checked_kernels);
  if (wants_debuggable || checked::has_checked_kernels(module)) result.debuggable = llvm::CloneModule(module);
  run_step(module, settings, "drop-checks", checked::drop_checks);
  std::vector<std::vector<const llvm::Function*>> bodies;
  for (const kernel& each : kernels_of(module)) bodies.push_back(users_functions(*each.function));

  run_step(module, settings, "flatten", flatten, settings, flattening::simplify);
  run_step(module, settings, "locate-library-failures", locate_library_failures);
  run_step(module, settings, "rewrite-intrinsics", rewrite_intrinsics);
  run_step(module, settings, "resolve-target-builtins", resolve_target_builtins);
  check_exports(module, result);
  const auto finished = check_kernels(module, settings, result);
  const std::vector<kernel> kernels = kernels_of(module);
  for (auto [checked, each, body] : llvm::zip(result.kernels, kernels, bodies))
    checked.is_empty = !each.function->hasFnAttribute(marks::by_architecture) && has_empty_body(*each.function, body);

  for (llvm::Module* each : {&module, result.debuggable.get()}) {
    if (each == nullptr) continue;
    keep_kernels(*each, [&](std::uint32_t slot) { return finished.contains(slot); });
    internalise(*each, false);
  }
  run_step(module, settings, "simplify-resolved", simplify_resolved);
  run_step(module, settings, "restore-library-calls", restore_library_calls);
  if (result.debuggable) finish_debuggable(result, settings);
  if (hierarchical) give_items_threads(std::move(hierarchical), result, settings);
  dump(module, settings, "neutral");
  if (result.with_item_threads) dump(*result.with_item_threads, settings, "item-threads");
  return result;
}

} // namespace falx::lowering

#include "lowering/neutral/hierarchy.hpp"

#include "lowering/builtins.hpp"
#include "lowering/checked/marks.hpp"
#include "lowering/editing.hpp"
#include "lowering/marks.hpp"
#include "lowering/neutral/group_barriers.hpp"
#include "lowering/neutral/group_variables.hpp"
#include "lowering/neutral/steps.hpp"
#include "lowering/pipeline.hpp"
#include "lowering/steps.hpp"
#include "support/check.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::neutral {
namespace {

bool is_hierarchical(const llvm::Function& function) { return function.hasFnAttribute(marks::hierarchical); }

/// Replaces each call of a built-in with a constant, or erases it if it has no result.
void fold(llvm::Module& module, llvm::StringRef name, std::uint64_t value) {
  for (llvm::CallInst* call : calls_of(module.getFunction(name)))
    replace(*call, call->getType()->isVoidTy() ? nullptr : llvm::ConstantInt::get(call->getType(), value));
}

void redirect(llvm::Module& module, llvm::StringRef from, llvm::StringRef query) {
  for (llvm::CallInst* call : calls_of(module.getFunction(from))) call->setCalledFunction(&axis_query(module, query));
}

/// The user's own queries and barriers keep the meaning that they have with one thread in each work-group.
void answer_for_item_threads(llvm::Module& module) {
  for (llvm::Function& function : module) make_groups_of_one(function);
  redirect(module, "__falx_global_id", "__falx_group_id");
  redirect(module, "__falx_global_size", "__falx_group_count");
  redirect(module, "__falx_thread_id", "__falx_local_id");
  redirect(module, "__falx_thread_count", "__falx_local_size");
  fold(module, "__falx_has_item_threads", 1);
}

checked_kernel& record_of(const kernel& wanted, neutral_modules& result) {
  return *llvm::find_if(result.kernels,
                        [&](const checked_kernel& each) { return each.description.slot == wanted.description.slot; });
}

/// The slots of the finished kernels that can do with groups of one. A matrix's fragments cannot.
llvm::DenseSet<std::uint32_t> candidates(neutral_modules& result) {
  llvm::DenseSet<std::uint32_t> slots;
  for (const kernel& each : kernels_of(*result.simplified))
    if (record_of(each, result).host_only.text.empty() &&
        llvm::none_of(llvm::instructions(*each.function), is_matrix_operation))
      slots.insert(each.description.slot);
  return slots;
}

/// Returns `none` if a premise fails, and the kernel is then left in no usable state.
image::item_threads spread(kernel& flattened, const hidden_scopes& hidden, const options& settings) {
  llvm::Function& function = *flattened.function;
  std::optional<item_scopes> scopes = hidden.inline_into(function);
  if (!scopes) return image::item_threads::none;
  after_step(function, settings, "item-scopes");
  if (!place_group_variables(flattened, *scopes)) return image::item_threads::none;
  after_step(function, settings, "group-variables");
  const std::optional<leader_regions> regions = leave_to_leader(flattened, *scopes);
  if (!regions) return image::item_threads::none;
  after_step(function, settings, "group-leader");
  run_step(function, settings, "group-barriers", add_group_barriers, *scopes, *regions);
  return scopes->has_physical_items ? image::item_threads::given_size : image::item_threads::any_size;
}

/// Returns false if inlining the item scopes has left something that the first form does not have.
bool resolve(kernel& spread_kernel, checked_kernel& record) {
  const verdict judged = check(*spread_kernel.function, "", &record.description);
  if (!judged.errors.empty() || !judged.host_only.text.empty() || !judged.imports.empty() ||
      has_item_scope(*spread_kernel.function))
    return false;
  spread_kernel.function->removeFnAttr(marks::hierarchical);
  spread_kernel.description = record.description;
  resolve_launch(spread_kernel);
  record.description = spread_kernel.description; // Dead code may have bound more variables.
  return true;
}

/// Returns a copy of `whole` in which the kernels of `part` take the places of those with their slots.
std::unique_ptr<llvm::Module> with_replacements(const llvm::Module& whole, std::unique_ptr<llvm::Module> part) {
  llvm::DenseSet<std::uint32_t> replaced;
  for (const kernel& each : kernels_of(*part)) replaced.insert(each.description.slot);
  std::unique_ptr<llvm::Module> joined = llvm::CloneModule(whole);
  keep_kernels(*joined, [&](std::uint32_t slot) { return !replaced.contains(slot); });
  const bool failed = llvm::Linker::linkModules(*joined, std::move(part));
  FALX_CHECK(!failed);
  return joined;
}

} // namespace

std::unique_ptr<llvm::Module> copy_hierarchical_kernels(const llvm::Module& module, const options& settings) {
  const bool wanted = llvm::any_of(settings.targets, [](const auto& request) {
    return request.first != image::target::host && request.second.wanted;
  });
  if (!wanted || !is_enabled(settings, "item-threads") || llvm::none_of(module, is_hierarchical)) return nullptr;
  std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  for (const kernel& each : kernels_of(*copy))
    if (!is_hierarchical(*each.function)) each.function->eraseFromParent();
  checked::find_checked_kernels(*copy);
  checked::drop_checks(*copy);
  internalise(*copy, false);
  return copy;
}

void keep_groups_serial(llvm::Module& module) {
  for (const char* name : {"__falx_has_item_threads", "__falx_thread_id", item_scope_marker}) fold(module, name, 0);
  fold(module, "__falx_thread_count", 1);
}

void give_items_threads(std::unique_ptr<llvm::Module> copy, neutral_modules& result, const options& settings) {
  llvm::Module& module = *copy;
  const auto slots = candidates(result);
  keep_kernels(module, [&](std::uint32_t slot) { return slots.contains(slot); });
  answer_for_item_threads(module);
  const hidden_scopes hidden(module);
  flatten(module, settings, flattening::simplify);
  pass_runner(nullptr).run(module, "cgscc(function-attrs)");

  for (kernel& each : kernels_of(module)) record_of(each, result).threads = spread(each, hidden, settings);
  const auto drop_failures = [&] {
    for (const kernel& each : kernels_of(module))
      if (record_of(each, result).threads == image::item_threads::none) each.function->eraseFromParent();
    internalise(module, false);
  };
  drop_failures();
  flatten(module, settings, flattening::simplify);
  locate_library_failures(module);
  rewrite_intrinsics(module);
  resolve_target_builtins(module);
  for (kernel& each : kernels_of(module))
    if (checked_kernel& record = record_of(each, result); !resolve(each, record))
      record.threads = image::item_threads::none;
  drop_failures();
  simplify_resolved(module);
  restore_library_calls(module);
  after_step(module, settings, "item-threads");
  if (!kernels_of(module).empty()) result.with_item_threads = with_replacements(*result.simplified, std::move(copy));
}

} // namespace falx::lowering::neutral

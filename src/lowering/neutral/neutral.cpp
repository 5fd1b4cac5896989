#include "lowering/neutral/neutral.hpp"

#include "lowering/neutral/marks.hpp"
#include "lowering/neutral/steps.hpp"
#include "lowering/pipeline.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering {

std::vector<llvm::CallInst*> neutral::calls_of(llvm::Function* function) {
  std::vector<llvm::CallInst*> calls;
  if (function == nullptr) return calls;
  for (llvm::User* user : function->users())
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(user); call && call->getCalledFunction() == function)
      calls.push_back(call);
  return calls;
}

namespace {

using namespace neutral;

void remove_unused(llvm::Module& module) { pass_runner(nullptr).run(module, "globaldce,strip-dead-prototypes"); }

bool is_exported(const llvm::Function& function) {
  return function.hasFnAttribute(marks::external) && !function.isDeclaration();
}

/// Names repeat from file to file, so all but the roots become internal.
void internalise(llvm::Module& module, bool keep_exports) {
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (object.isDeclaration()) continue;
    auto* function = llvm::dyn_cast<llvm::Function>(&object);
    const bool root = function != nullptr && (is_kernel(*function) || (keep_exports && is_exported(*function)));
    object.setComdat(nullptr);
    object.setSection("");
    object.setVisibility(llvm::GlobalValue::DefaultVisibility);
    object.setLinkage(root ? llvm::GlobalValue::ExternalLinkage : llvm::GlobalValue::InternalLinkage);
  }
  module.getComdatSymbolTable().clear();
  remove_unused(module);
}

/// Any function may hold a barrier or a shuffle, so no pass may copy its call into the arms of a branch. LLVM takes the
/// mark off again where it is not needed.
void assume_convergence(llvm::Module& module) {
  for (llvm::Function& function : module)
    if (!function.isDeclaration() || function.hasFnAttribute(marks::external)) function.setConvergent();
}

void promise_constant_arguments(llvm::Module& module) {
  for (const kernel& each : kernels_of(module)) {
    each.function->addParamAttr(0, llvm::Attribute::NoAlias);
    each.function->addParamAttr(0, llvm::Attribute::NonNull);
  }
}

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
    const verdict judged = check(function, "SYCL_EXTERNAL function '" + llvm::demangle(function.getName()) + "'", true);
    llvm::append_range(result.diagnostics, judged.errors);
    note_imports(judged, result);
  }
}

/// Returns the slots of the kernels that can be lowered now.
llvm::DenseSet<std::uint32_t> check_kernels(llvm::Module& module, neutral_modules& result) {
  llvm::DenseSet<std::uint32_t> finished;
  for (kernel& each : kernels_of(module)) {
    image::kernel& described = each.description;
    const verdict judged =
        check(*each.function, "kernel '" + described.name + "'", described.kind == image::kernel_kind::nd_range);
    llvm::append_range(result.diagnostics, judged.errors);
    note_imports(judged, result);
    warn_of_undeclared_aspects(each, judged.aspects, result);
    described.aspects |= judged.aspects;
    described.unfinished = !judged.imports.empty();
    if (!described.unfinished && judged.errors.empty()) {
      resolve_launch(each);
      finished.insert(described.slot);
    }
    result.kernels.push_back({described, diagnose(diagnostic::severity::note, each, ""), judged.host_only});
  }
  return finished;
}

/// The simplified kernels passed their checks, so any variable that is only declared here is used by dead code alone.
void define_dead_variables(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.isDeclaration() || variable.getAddressSpace() == local_address_space) continue;
    variable.setInitializer(llvm::Constant::getNullValue(variable.getValueType()));
    variable.setVisibility(llvm::GlobalValue::DefaultVisibility);
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

void finish_debuggable(neutral_modules& result) {
  llvm::Module& module = *result.debuggable;
  flatten(module, flattening::minimal);
  for (kernel& each : kernels_of(module)) {
    image::kernel& described = llvm::find_if(result.kernels, [&](const checked_kernel& known) {
                                 return known.description.slot == each.description.slot;
                               })->description;
    each.description = described;
    resolve_launch(each);
    described = each.description; // Dead code may have bound more variables.
  }
  remove_unused(module);
  define_dead_variables(module);
}

} // namespace

void keep_kernels(llvm::Module& module, llvm::function_ref<bool(std::uint32_t slot)> keep) {
  bool changed = false;
  for (const kernel& each : kernels_of(module)) {
    if (keep(each.description.slot)) continue;
    each.function->eraseFromParent();
    changed = true;
  }
  if (changed) remove_unused(module);
}

neutral_modules make_neutral(std::unique_ptr<llvm::Module> extracted, const options& settings) {
  llvm::Module& module = *extracted;
  neutral_modules result{std::move(extracted)};
  dump(module, settings, "extracted");

  remove_host_details(module);
  replace_library_calls(module, settings);
  internalise(module, true);
  assume_convergence(module);
  promise_constant_arguments(module);
  if (settings.optimisation == 0) result.debuggable = llvm::CloneModule(module);

  flatten(module, flattening::simplify);
  check_exports(module, result);
  const auto finished = check_kernels(module, result);

  for (llvm::Module* each : {&module, result.debuggable.get()}) {
    if (each == nullptr) continue;
    keep_kernels(*each, [&](std::uint32_t slot) { return finished.contains(slot); });
    internalise(*each, false);
  }
  pass_runner(nullptr).run(module, "function(instcombine<no-verify-fixpoint>,simplifycfg),cgscc(function-attrs)");
  restore_library_calls(module);
  if (result.debuggable) finish_debuggable(result);
  dump(module, settings, "neutral");
  return result;
}

} // namespace falx::lowering

// The pipeline of -fsanitize=sycl, in order. The module is optimised only after it has been instrumented, because an
// optimisation may add a read or remove a write.

#include "lowering/checked/lower_checked.hpp"

#include "lowering/checked/accesses.hpp"
#include "lowering/checked/builtins.hpp"
#include "lowering/checked/marks.hpp"
#include "lowering/host/common/body.hpp"
#include "lowering/host/common/processor.hpp"
#include "lowering/host/passes/confine_local_memory.hpp"
#include "lowering/host/passes/host_features.hpp"
#include "lowering/host/passes/place_local_memory.hpp"
#include "lowering/host/passes/pure_builtins.hpp"
#include "lowering/host/passes/scalar_maths.hpp"
#include "lowering/marks.hpp"
#include "lowering/pipeline.hpp"
#include "lowering/steps.hpp"
#include "lowering/transforms/portable_forms.hpp"
#include "lowering/transforms/texture_branches.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::lowering {
namespace checked {
namespace {

using builder = llvm::IRBuilder<>;

constexpr unsigned default_sub_group_size = 32;
constexpr std::string_view after_instrumenting =
    "function(early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),adce,simplifycfg)";

/// `answer_wide_subsets` would also simplify the code, which must wait until it is instrumented.
void deny_wide_subsets(llvm::Module& module) {
  for (llvm::CallInst* call : calls_named(module, "__falx_has_wide_subsets")) replace(*call, builder(call).getFalse());
}

/// Returns an array of `image::checked_constant`, with the constants that the module's kernels can reach.
llvm::Constant* list_constants(llvm::Module& module) {
  builder b(module.getContext());
  std::vector<llvm::Constant*> entries;
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration() || variable.getAddressSpace() != 0) continue;
    const std::uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    entries.push_back(llvm::ConstantStruct::getAnon({&variable, b.getInt64(bytes)}));
  }
  auto* type = llvm::ArrayType::get(llvm::StructType::get(b.getPtrTy(), b.getInt64Ty()), entries.size());
  return llvm::ConstantArray::get(type, entries);
}

std::uint64_t variable_bytes(llvm::Function& function) {
  std::uint64_t bytes = 0;
  for (const llvm::AllocaInst* variable : instructions_of<llvm::AllocaInst>(function))
    bytes += variable->getAllocationSize(function.getDataLayout()).value_or(llvm::TypeSize::getZero()) +
             variable->getAlign().value();
  return bytes;
}

llvm::Function* add_function(llvm::Function& source, llvm::ArrayRef<llvm::Type*> parameters, const llvm::Twine& name) {
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(source.getContext()), parameters, false);
  llvm::Function* added = llvm::Function::Create(type, llvm::Function::InternalLinkage, name, source.getParent());
  host::inherit_attributes(*added, source);
  return added;
}

/// Moves a kernel's code into a function with the parameters of `image::checked_kernel::body`.
llvm::Function& make_body(const kernel& source) {
  llvm::Function& old = *source.function;
  llvm::Type* pointer = old.getArg(0)->getType();
  llvm::Function& body = *add_function(old, {pointer, pointer, pointer}, "falx::" + source.description.name);
  body.splice(body.end(), &old);
  body.setSubprogram(old.getSubprogram());
  old.getArg(0)->replaceAllUsesWith(body.getArg(0));
  llvm::removeUnreachableBlocks(body);
  return body;
}

/// Replaces the kernel's emptied function by a `host_function` that gives out its `image::checked_kernel`.
std::string make_entry(llvm::Function& emptied, llvm::Constant* description) {
  builder b(emptied.getContext());
  llvm::Type* pointer = b.getPtrTy();
  llvm::Function& entry =
      *add_function(emptied, {pointer, pointer, b.getInt64Ty(), b.getInt64Ty(), pointer, pointer}, "");
  entry.setLinkage(llvm::Function::ExternalLinkage);
  entry.takeName(&emptied);
  emptied.eraseFromParent();
  b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", &entry));
  b.CreateStore(add_variable(*entry.getParent(), description, true, "falx.checked_kernel"), entry.getArg(4));
  b.CreateRetVoid();
  return entry.getName().str();
}

class pipeline {
public:
  pipeline(llvm::Module& module, const options& settings)
      : m_module(module), m_settings(settings),
        m_constants(add_variable(module, list_constants(module), true, "falx.constants")), m_sites(module) {
    for (llvm::Function& function : module)
      if (!is_kernel(function)) m_callees_bytes += variable_bytes(function);
  }

  result run() && {
    for (llvm::Function& function : m_module)
      if (!function.isDeclaration()) run_step(function, m_settings, "check-accesses", instrument_accesses, m_sites);
    run_step(m_module, m_settings, "check-marks", call_checker_for_marks, m_sites);
    // The bounds checks have put local memory into constant expressions again.
    run_step(m_module, m_settings, "confine-local-memory", host::confine_local_memory);
    result lowered;
    for (const kernel& source : kernels_of(m_module)) lowered.kernels.push_back(lower_kernel(source));
    m_sites.finish();
    return lowered;
  }

private:
  lowered_kernel lower_kernel(const kernel& source) {
    const std::uint32_t required = source.description.required_sub_group_size;
    if (required != 0 && !llvm::is_contained(image::host_sub_group_sizes, required)) {
      source.function->eraseFromParent();
      return {.slot = source.description.slot,
              .omission =
                  "it requires sub-groups of " + std::to_string(required) + ", and the checker has 8, 16 and 32",
              .expected = true};
    }
    image::code code{.level = static_cast<std::uint32_t>(image::host_level::baseline),
                     .sub_group_size = required != 0 ? required : default_sub_group_size,
                     .flags = image::host_code_is_checked};
    llvm::Function& body = make_body(source);
    code.static_local_bytes = host::place_local_memory(body, *body.getArg(2));
    run_step(body, m_settings, "check-builtins", call_checker_for_builtins, code.sub_group_size, m_sites);

    builder b(m_module.getContext());
    llvm::Constant* description = llvm::ConstantStruct::getAnon(
        {&body, m_constants, b.getInt64(m_constants->getValueType()->getArrayNumElements()),
         b.getInt64(variable_bytes(body) + m_callees_bytes),
         b.getInt64(source.function->hasFnAttribute(marks::hierarchical) ? 1 : 0)});
    code.symbol = make_entry(*source.function, description);
    return {.slot = source.description.slot, .codes = {code}};
  }

  llvm::Module& m_module;
  const options& m_settings;
  llvm::GlobalVariable* m_constants;
  site_table m_sites;
  std::uint64_t m_callees_bytes = 0;
};

/// Keeps the instrumentation of the host's code out of the functions, which are later linked into its module.
void mark_finished(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    function.addFnAttr(llvm::Attribute::DisableSanitizerInstrumentation);
    if (!function.hasFnAttribute("target-cpu")) host::compile_for(function, host::baseline_for(module));
  }
}

} // namespace
} // namespace checked

result lower_checked(llvm::Module& module, const options& settings) {
  run_step(module, settings, "textures", use_software_textures);
  run_step(module, settings, "portable-matrices", drop_tensor_cores);
  run_step(module, settings, "portable-bfloat16", keep_portable_bfloat16);
  run_step(module, settings, "narrow-subsets", checked::deny_wide_subsets);
  run_step(module, settings, "pure-builtins", host::lower_pure_builtins);
  run_step(module, settings, "confine-local-memory", host::confine_local_memory);
  // This finds something to do only if the unsimplified module had to be dropped.
  run_step(module, settings, "mark-reads", checked::mark_reads);
  result lowered = checked::pipeline(module, settings).run();
  if (!settings.debug_info) llvm::StripDebugInfo(module);
  pass_runner passes(nullptr);
  passes.run(module, "globaldce");
  passes.run(module, checked::after_instrumenting);
  checked::mark_finished(module);
  run_step(module, settings, "scalar-maths", host::lower_scalar_maths, settings);
  checked::mark_finished(module);
  run_step(module, settings, "restore-host-features", host::restore_host_features);
  dump(module, settings, "checked");
  verify(module, "checked");
  return lowered;
}

} // namespace falx::lowering

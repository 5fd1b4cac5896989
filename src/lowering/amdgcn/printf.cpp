#include "lowering/amdgcn/printf.hpp"

#include "lowering/analysis/reachability.hpp"
#include "lowering/transforms/libraries.hpp"
#include "lowering/transforms/printf_records.hpp"
#include "support/check.hpp"

#include <llvm/Transforms/Utils/Local.h>

namespace falx::lowering::amdgcn {
namespace {

constexpr const char* record_function = "__falx_amdgcn_write_record";

bool is_output(const llvm::GlobalObject* object) {
  const auto* function = llvm::dyn_cast<llvm::Function>(object);
  return function != nullptr && (function->getName() == "printf" || is_failure(*function));
}

bool is_helper(const llvm::Function& function) {
  return !function.isDeclaration() && function.getCallingConv() != llvm::CallingConv::AMDGPU_KERNEL;
}

bool is_callee(const llvm::Use& use) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
  return call != nullptr && call->isCallee(&use);
}

void demand_inlining(llvm::Function& function) {
  function.removeFnAttr(llvm::Attribute::NoInline);
  function.addFnAttr(llvm::Attribute::AlwaysInline);
  for (llvm::User* user : function.users())
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) call->removeFnAttr(llvm::Attribute::NoInline);
}

} // namespace

bool prints(llvm::Function& kernel) { return llvm::any_of(reached_from(kernel), is_output); }

void lower_printf(llvm::Module& module, pass_runner& passes, const options& settings) {
  if (llvm::none_of(llvm::make_pointer_range(module), is_output)) return;
  for (llvm::Function& function : module)
    if (is_helper(function) && prints(function)) demand_inlining(function);
  passes.run(module, "always-inline");

  for (llvm::Function& function : module) {
    if (function.isDeclaration() || !prints(function)) continue;
    if (is_helper(function)) {
      // Only its address keeps it, as in a table of virtual functions. Nothing calls it.
      FALX_CHECK(llvm::none_of(function.uses(), is_callee));
      llvm::changeToUnreachable(&function.getEntryBlock().front());
    } else {
      builder out = at_start_of(function);
      write_printf_records(function, record_function, out.CreateAddrSpaceCast(function.getArg(1), out.getPtrTy()));
    }
    llvm::removeUnreachableBlocks(function);
  }
  if (module.getFunction(record_function) != nullptr)
    link_library(module, open_library(module, settings, "amdgcn-builtins.bc"));
}

} // namespace falx::lowering::amdgcn

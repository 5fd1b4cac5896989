#include "lowering/spirv/translator/passes/inline_calls.hpp"

#include "lowering/analysis/reachability.hpp"
#include "lowering/spirv/translator/common/ir.hpp"
#include "lowering/transforms/printf_records.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::spirv {
namespace {

/// Inlining tells the address spaces of a function's pointers. It is done if it adds at most this many instructions.
constexpr std::size_t inlining_budget = 1000;

bool forces_inlining(const llvm::GlobalObject* object) {
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object))
    return holds_pointers(*variable) || variable->getAddressSpace() == local_address_space;
  return is_failure(*llvm::cast<llvm::Function>(object));
}

bool should_inline(llvm::Function& function) {
  const llvm::FunctionType* type = function.getFunctionType();
  if (!llvm::all_of(type->subtypes(), is_legal_scalar) ||
      function.getAttributes().hasAttrSomewhere(llvm::Attribute::ByVal) ||
      llvm::any_of(reached_from(function), forces_inlining))
    return true;
  return llvm::any_of(type->subtypes(), std::mem_fn(&llvm::Type::isPointerTy)) &&
         function.getInstructionCount() * std::size_t{function.getNumUses() - 1} <= inlining_budget;
}

} // namespace

void inline_calls(llvm::Function& kernel) {
  for (llvm::GlobalObject* object : reached_from(kernel)) {
    auto* function = llvm::dyn_cast<llvm::Function>(object);
    if (function == nullptr || function == &kernel || function->isDeclaration() || !should_inline(*function)) continue;
    for (llvm::User* user : llvm::to_vector(function->users())) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      llvm::InlineFunctionInfo details;
      if (call == nullptr || call->getCalledFunction() != function || !llvm::InlineFunction(*call, details).isSuccess())
        throw refusal("it uses the address of the function " + function->getName() +
                      ", or a call that cannot be inlined");
    }
    function->eraseFromParent();
  }
}

} // namespace falx::lowering::spirv

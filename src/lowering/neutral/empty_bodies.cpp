#include "lowering/editing.hpp"
#include "lowering/neutral/steps.hpp"
#include "lowering/source_chain.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::neutral {
namespace {

bool is_users(const llvm::Function& function) {
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    if (instruction.getDebugLoc()) return !source_chain(instruction).back().is_library();
  return false;
}

/// Whether the pointer points to one of its function's own variables, or to a parameter that was passed by value.
bool is_own_memory(const llvm::Value* pointer) {
  const llvm::Value* object = llvm::getUnderlyingObject(pointer);
  const auto* parameter = llvm::dyn_cast<llvm::Argument>(object);
  return llvm::isa<llvm::AllocaInst>(object) || (parameter != nullptr && parameter->hasByValAttr());
}

bool has_visible_effect(const llvm::Instruction& instruction) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return !is_own_memory(store->getPointerOperand());
  if (const auto* transfer = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
    return !is_own_memory(transfer->getDest());
  return instruction.mayHaveSideEffects() && !llvm::isAssumeLikeIntrinsic(&instruction);
}

} // namespace

std::vector<const llvm::Function*> users_functions(llvm::Function& kernel) {
  std::vector<const llvm::Function*> found;
  llvm::SetVector<llvm::Function*> reached;
  reached.insert(&kernel);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (is_users(*reached[i])) {
      found.push_back(reached[i]);
      continue;
    }
    for (const llvm::CallInst* call : instructions_of<llvm::CallInst>(*reached[i]))
      if (llvm::Function* callee = call->getCalledFunction()) reached.insert(callee);
  }
  return found;
}

bool do_nothing(llvm::ArrayRef<const llvm::Function*> functions) {
  // Functions that only return values, such as a comparison or a combiner, do their work with no effect.
  return llvm::any_of(functions, [](const llvm::Function* each) { return each->getReturnType()->isVoidTy(); }) &&
         llvm::none_of(functions, [](const llvm::Function* each) {
           return llvm::any_of(llvm::instructions(*each), has_visible_effect);
         });
}

} // namespace falx::lowering::neutral

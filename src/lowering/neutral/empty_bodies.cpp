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

/// Whether the pointer can point only to memory that ends with the kernel: its function's own variables, a parameter
/// that was passed by value, or local memory.
bool is_scratch_memory(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return llvm::all_of(objects, [](const llvm::Value* object) {
    const auto* parameter = llvm::dyn_cast<llvm::Argument>(object);
    return llvm::isa<llvm::AllocaInst>(object) || (parameter != nullptr && parameter->hasByValAttr()) ||
           object->getType()->getPointerAddressSpace() == local_address_space;
  });
}

/// Barriers, fences and assertions do not count, because they often stand before the branch that drops a body.
bool does_work(const llvm::Instruction& instruction) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return !is_scratch_memory(store->getPointerOperand());
  if (const auto* transfer = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
    return !is_scratch_memory(transfer->getDest());
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const llvm::StringRef name = call->getCalledOperand()->getName();
    if (name == "__assert_fail" || name.starts_with("__falx_") || llvm::isAssumeLikeIntrinsic(call)) return false;
  }
  return instruction.mayHaveSideEffects() && !llvm::isa<llvm::FenceInst>(instruction);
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

bool has_empty_body(const llvm::Function& kernel, llvm::ArrayRef<const llvm::Function*> functions) {
  if (llvm::none_of(llvm::instructions(kernel), does_work)) return true;
  // The headers' own code may work even so, as it does for a reduction.
  // Functions that only return values, such as a comparison or a combiner, do their work with no effect.
  return llvm::any_of(functions, [](const llvm::Function* each) { return each->getReturnType()->isVoidTy(); }) &&
         llvm::none_of(functions,
                       [](const llvm::Function* each) { return llvm::any_of(llvm::instructions(*each), does_work); });
}

} // namespace falx::lowering::neutral

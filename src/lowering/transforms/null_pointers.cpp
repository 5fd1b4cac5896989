#include "lowering/transforms/null_pointers.hpp"

#include "lowering/analysis/accesses.hpp"
#include "lowering/editing.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>

namespace falx::lowering {
namespace {

bool may_be_on_chip(const llvm::Value* operand) {
  if (!operand->getType()->isPointerTy()) return false;
  llvm::SmallVector<const llvm::Value*> origins;
  llvm::getUnderlyingObjects(operand, origins, nullptr, 0);
  return llvm::any_of(origins, is_on_chip);
}

/// Whether the value is null, or a number that was cast to a pointer.
bool is_fixed_address(const llvm::Value* value) {
  return llvm::isa<llvm::Constant>(value) && value->getType() == llvm::PointerType::getUnqual(value->getContext()) &&
         !llvm::isa<llvm::GlobalValue, llvm::UndefValue>(llvm::getUnderlyingObject(value, 0));
}

bool must_hide(const llvm::Instruction& user) {
  if (llvm::isa<llvm::GetElementPtrInst>(user)) return true;
  return llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::ICmpInst>(user) &&
         llvm::any_of(user.operand_values(), may_be_on_chip);
}

llvm::Value* make_opaque(llvm::Function& function, llvm::Value* address) {
  llvm::IRBuilder<> out(&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  auto* type = llvm::FunctionType::get(out.getPtrTy(), {out.getPtrTy()}, false);
  llvm::InlineAsm* copy = function.getParent()->getTargetTriple().isNVPTX()
                              ? llvm::InlineAsm::get(type, "mov.u64 $0, $1;", "=l,l", false)
                              : llvm::InlineAsm::get(type, "", "=v,0", false);
  llvm::CallInst* call = out.CreateCall(copy, {address});
  mark_effect_free(*call);
  return call;
}

} // namespace

void hide_null_pointers(llvm::Module& module) {
  for (llvm::Function& function : module) {
    llvm::DenseMap<llvm::Value*, llvm::Value*> hidden;
    for (llvm::Instruction* user : instructions_of<llvm::Instruction>(function))
      for (llvm::Use& operand : user->operands()) {
        if (!is_fixed_address(operand) || !must_hide(*user)) continue;
        llvm::Value*& opaque = hidden[operand];
        if (opaque == nullptr) opaque = make_opaque(function, operand);
        operand = opaque;
      }
  }
}

} // namespace falx::lowering

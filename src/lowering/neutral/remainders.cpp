#include "lowering/neutral/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace falx::lowering::neutral {
namespace {

llvm::Value* call_c_maths(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Value* x, llvm::Value* y) {
  llvm::Type* type = x->getType();
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  auto callee = module.getOrInsertFunction((name + (type->isFloatTy() ? "f" : "")).str(), type, type, type);
  promise_no_side_effects(*llvm::cast<llvm::Function>(callee.getCallee()), llvm::MemoryEffects::none());
  llvm::CallInst* call = builder.CreateCall(callee, {x, y});
  call->addFnAttr(llvm::Attribute::NoBuiltin);
  return call;
}

} // namespace

void restore_library_calls(llvm::Module& module) {
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
      llvm::Type* type = instruction.getType();
      if (instruction.getOpcode() != llvm::Instruction::FRem || !(type->isFloatTy() || type->isDoubleTy())) continue;
      llvm::IRBuilder<> builder(&instruction);
      instruction.replaceAllUsesWith(
          call_c_maths(builder, "fmod", instruction.getOperand(0), instruction.getOperand(1)));
      instruction.eraseFromParent();
    }
  }
}

} // namespace falx::lowering::neutral

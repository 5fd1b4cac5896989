#include "lowering/editing.hpp"
#include "lowering/marks.hpp"
#include "lowering/neutral/steps.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::lowering::neutral {
namespace {

/// The host's calling convention passes a short vector as a number of the same size, and a pointer as a plain one.
llvm::Value* convert(llvm::IRBuilder<>& builder, llvm::Value* value, llvm::Type* type) {
  if (type->isPointerTy()) return builder.CreatePointerBitCastOrAddrSpaceCast(value, type);
  if (type->isIntegerTy() && value->getType()->isIntegerTy()) return builder.CreateZExtOrTrunc(value, type);
  return builder.CreateBitCast(value, type);
}

void replace_with_intrinsic(llvm::CallInst& call, llvm::Function& intrinsic) {
  for (const llvm::Argument& parameter : intrinsic.args())
    if (parameter.hasAttribute(llvm::Attribute::ImmArg) &&
        !llvm::isa<llvm::ConstantData>(call.getArgOperand(parameter.getArgNo())))
      return;
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value*> arguments;
  for (const llvm::Argument& parameter : intrinsic.args())
    arguments.push_back(convert(builder, call.getArgOperand(parameter.getArgNo()), parameter.getType()));
  llvm::Value* result = builder.CreateCall(&intrinsic, arguments);
  replace(call, call.use_empty() ? nullptr : convert(builder, result, call.getType()));
}

} // namespace

void resolve_target_builtins(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.hasFnAttribute(marks::target_builtin)) continue;
    const llvm::Intrinsic::ID id = llvm::Intrinsic::getIntrinsicForClangBuiltin(
        function.getFnAttribute(marks::target_builtin).getValueAsString(), function.getName());
    for (llvm::CallInst* call : calls_of(&function))
      replace_with_intrinsic(*call, *llvm::Intrinsic::getOrInsertDeclaration(&module, id));
  }
}

} // namespace falx::lowering::neutral

#include "lowering/editing.hpp"
#include "lowering/marks.hpp"
#include "lowering/neutral/steps.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::lowering::neutral {
namespace {

/// AArch64 aligns no vector further.
constexpr llvm::Align vector_alignment = llvm::Align::Constant<16>();

/// The host's calling convention passes a short vector as a number of the same size, a long one as the address of a
/// copy, and a pointer as a plain one.
llvm::Value* convert(llvm::IRBuilder<>& builder, llvm::Value* value, llvm::Type* type) {
  if (type->isPointerTy()) return builder.CreatePointerBitCastOrAddrSpaceCast(value, type);
  if (value->getType()->isPointerTy()) return builder.CreateAlignedLoad(type, value, vector_alignment);
  if (type->isIntegerTy() && value->getType()->isIntegerTy()) return builder.CreateZExtOrTrunc(value, type);
  if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type); vector != nullptr && vector->getNumElements() == 3)
    if (value->getType() != type) // AArch64 adds a fourth element.
      return builder.CreateShuffleVector(
          builder.CreateBitCast(value, llvm::FixedVectorType::get(vector->getElementType(), 4)), {0, 1, 2});
  return builder.CreateBitCast(value, type);
}

void replace_with_intrinsic(llvm::CallInst& call, llvm::Function& intrinsic) {
  // AArch64 returns a long vector through an address, which comes before the arguments.
  const auto given = llvm::to_vector_of<llvm::Value*>(llvm::drop_begin(call.args(), call.hasStructRetAttr() ? 1 : 0));
  for (const llvm::Argument& parameter : intrinsic.args())
    if (parameter.hasAttribute(llvm::Attribute::ImmArg) && !llvm::isa<llvm::ConstantData>(given[parameter.getArgNo()]))
      return;
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value*> arguments;
  for (const llvm::Argument& parameter : intrinsic.args())
    arguments.push_back(convert(builder, given[parameter.getArgNo()], parameter.getType()));
  llvm::Value* result = builder.CreateCall(&intrinsic, arguments);
  if (call.hasStructRetAttr()) builder.CreateAlignedStore(result, call.getArgOperand(0), vector_alignment);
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

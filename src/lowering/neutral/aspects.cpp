#include "lowering/neutral/steps.hpp"

#include <llvm/IR/Constants.h>

namespace falx::lowering::neutral {
namespace {

bool is_printf(const llvm::User* user) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
  return call != nullptr && call->getCalledOperand()->getName() == "printf";
}

image::aspect_mask aspects_of(const llvm::Type* type) {
  if (type->getScalarType()->isDoubleTy()) return image::bit(sycl::aspect::fp64);
  if (type->getScalarType()->isHalfTy()) return image::bit(sycl::aspect::fp16);
  return 0;
}

} // namespace

llvm::Type* atomic_type(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::LoadInst>(instruction)) return instruction.getType();
  return instruction.getOperand(llvm::isa<llvm::StoreInst>(instruction) ? 0 : 1)->getType();
}

image::aspect_mask aspects_of(const llvm::Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      call != nullptr && call->getCalledOperand()->getName() == "__falx_require_aspect")
    return image::bit(static_cast<sycl::aspect>(llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue()));
  // C promotes a float to double for printf, which is no use of double by the kernel.
  if (is_printf(&instruction)) return 0;
  if (llvm::isa<llvm::FPExtInst>(instruction) && llvm::all_of(instruction.users(), is_printf)) return 0;

  image::aspect_mask aspects = aspects_of(instruction.getType());
  for (const llvm::Value* operand : instruction.operands()) aspects |= aspects_of(operand->getType());
  if (instruction.isAtomic() && !llvm::isa<llvm::FenceInst>(instruction)) {
    const llvm::Type* type = atomic_type(instruction);
    if (type->isPointerTy() || type->getPrimitiveSizeInBits() == 64) aspects |= image::bit(sycl::aspect::atomic64);
  }
  return aspects;
}

} // namespace falx::lowering::neutral

#include "lowering/spirv/translator/common/contraction.hpp"

#include "lowering/spirv/translator/common/ir.hpp"

namespace falx::lowering::spirv {

bool allows_all_contraction(const llvm::Module& module) {
  const auto forbids = [](const llvm::Instruction& each) {
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&each))
      return call->getIntrinsicID() == llvm::Intrinsic::arithmetic_fence;
    return llvm::is_contained({llvm::Instruction::FMul, llvm::Instruction::FAdd, llvm::Instruction::FSub},
                              each.getOpcode()) &&
           !each.hasAllowContract();
  };
  return llvm::none_of(module,
                       [&](const llvm::Function& each) { return llvm::any_of(llvm::instructions(each), forbids); });
}

} // namespace falx::lowering::spirv

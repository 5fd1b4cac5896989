#include "lowering/spirv/translator/passes/maths.hpp"

#include "lowering/spirv/translator/common/builtin_calls.hpp"
#include "lowering/spirv/translator/common/maths_names.hpp"

#include <cmath>

namespace falx::lowering::spirv {
namespace {

constexpr llvm::StringLiteral with_native_form[] = {"sin",   "cos", "tan",  "exp",   "exp2",
                                                    "exp10", "log", "log2", "log10", "sqrt"};

/// Restores the sign of a tgamma that underflows, which PoCL loses. It is negative if the argument's floor is odd.
llvm::Value* sign_zero_of_gamma(builder& out, llvm::Value* x, llvm::Value* gamma) {
  llvm::Type* type = x->getType();
  llvm::Value* half =
      out.CreateFMul(call_builtin(out, "__spirv_ocl_floor", type, {x}), llvm::ConstantFP::get(type, 0.5));
  llvm::Value* is_odd = out.CreateFCmpONE(half, call_builtin(out, "__spirv_ocl_floor", type, {half}));
  llvm::Value* is_zero = out.CreateFCmpOEQ(gamma, llvm::ConstantFP::getZero(type));
  return out.CreateSelect(out.CreateAnd(is_zero, is_odd), llvm::ConstantFP::getNegativeZero(type), gamma);
}

llvm::Value* lower(llvm::CallInst& call, llvm::StringRef name) {
  builder out(&call);
  llvm::SmallVector<llvm::Value*> operands(call.args());
  if (name == "clz" || name == "ctz") operands.pop_back();
  const bool native = call.getType()->isFloatTy() && call.hasApproxFunc() && llvm::is_contained(with_native_form, name);
  llvm::Value* result =
      call_builtin(out, (native ? "__spirv_ocl_native_" : "__spirv_ocl_") + name, call.getType(), operands);
  // The source compares the result with the host's FP_ILOGBNAN, which may differ from the device's. This is x86-64's.
  // The common built-ins supply AArch64's.
  if (name == "ilogb")
    return out.CreateSelect(out.CreateFCmpUNO(operands[0], operands[0]), out.getInt32(INT32_MIN), result);
  if (name == "tgamma") return sign_zero_of_gamma(out, operands[0], result);
  return result;
}

} // namespace

void lower_maths(llvm::Function& function) {
  for (llvm::Instruction* instruction : instructions_of<llvm::Instruction>(function)) {
    if (instruction->getOpcode() == llvm::Instruction::FRem) {
      builder out(instruction);
      replace(*instruction, call_builtin(out, "__spirv_ocl_fmod", instruction->getType(),
                                         {instruction->getOperand(0), instruction->getOperand(1)}));
    } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(instruction)) {
      if (const llvm::StringRef name = opencl_name(*call->getCalledFunction()); !name.empty())
        replace(*call, lower(*call, name));
    }
  }
}

} // namespace falx::lowering::spirv

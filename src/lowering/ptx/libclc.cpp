#include "lowering/ptx/steps.hpp"

namespace falx::lowering::ptx {

llvm::Value* call_libclc(builder& out, llvm::StringRef name, llvm::FunctionCallee function,
                         llvm::MutableArrayRef<llvm::Value*> operands) {
  llvm::Value* x = operands[0];
  const auto number = [&](double value) { return llvm::ConstantFP::get(x->getType(), value); };
  const auto magnitude = [&](llvm::Value* value) { return out.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, value); };
  llvm::Value* infinity = llvm::ConstantFP::getInfinity(x->getType());
  if (name == "pow") {
    // Its product of the exponent and a logarithm may overflow. Past this, all exponents give the same.
    llvm::Value* largest = number(0x1p70);
    llvm::Value*& y = operands[1];
    llvm::Value* is_huge = out.CreateFCmpOGT(magnitude(y), largest);
    y = out.CreateSelect(is_huge, out.CreateCopySign(largest, y), y);
  }
  if (name == "ldexp") {
    // Its sum of exponents may overflow.
    llvm::Value* at_most = out.CreateBinaryIntrinsic(llvm::Intrinsic::smin, operands[1], out.getInt32(4096));
    operands[1] = out.CreateBinaryIntrinsic(llvm::Intrinsic::smax, at_most, out.getInt32(-4096));
  }
  llvm::Value* result = out.CreateCall(function, operands);
  const auto except = [&](llvm::Value* where, llvm::Value* value) { return out.CreateSelect(where, value, result); };
  if (llvm::is_contained({"sin", "tan", "asin", "atan", "expm1", "erf"}, name))
    return except(out.CreateFCmpOEQ(x, number(0)), x);
  if (name == "ldexp") return except(out.CreateFCmpUNO(x, x), x);
  if (name == "lgamma") return except(out.CreateFCmpOEQ(magnitude(x), infinity), infinity);
  if (name != "tgamma") return result;
  llvm::Value* pole = out.CreateCopySign(infinity, x);
  return except(out.CreateFCmpOEQ(x, number(0)), pole);
}

} // namespace falx::lowering::ptx

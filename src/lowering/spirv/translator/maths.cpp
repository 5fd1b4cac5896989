// Maths as calls of the OpenCL.std instructions, which have the accuracy that SYCL requires.

#include "lowering/c_maths.hpp"
#include "lowering/spirv/translator/steps.hpp"

#include <cmath>

namespace falx::lowering::spirv {
namespace {

/// Where LLVM's or C's name is not OpenCL's.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> other_names[] = {
    {"nearbyint", "rint"},  {"roundeven", "rint"},  {"minnum", "fmin"}, {"maxnum", "fmax"},
    {"minimumnum", "fmin"}, {"maximumnum", "fmax"}, {"powi", "pown"},   {"fmuladd", "fma"},
    {"ctpop", "popcount"},  {"ctlz", "clz"},        {"cttz", "ctz"},    {"sincos", "sincos"}};

constexpr llvm::StringLiteral with_native_form[] = {"sin",   "cos", "tan",  "exp",   "exp2",
                                                    "exp10", "log", "log2", "log10", "sqrt"};

/// Empty if it is no maths function.
llvm::StringRef opencl_name(const llvm::Function& function) {
  const auto is_c_name = [](llvm::StringRef name) {
    return llvm::is_contained(c_maths_functions, std::string_view(name));
  };
  if (!function.isDeclaration()) return {};
  llvm::StringRef name = function.getName();
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  else if (!is_c_name(name) && !(name.consume_back("f") && is_c_name(name)))
    return {};
  for (const auto& [from, to] : other_names)
    if (name == from) return to;
  return is_c_name(name) ? name : "";
}

/// For a function with a second result, which OpenCL writes to a variable. C's callers give a pointer for it, and an
/// intrinsic returns a pair.
llvm::Value* call_for_two(builder& out, llvm::CallInst& call, llvm::StringRef name) {
  llvm::SmallVector<llvm::Value*> operands(call.args());
  llvm::Value* destination = call.getType()->isStructTy() ? nullptr : operands.pop_back_val();
  llvm::Type* type = operands[0]->getType();
  llvm::Type* second_type = name == "frexp" || name == "remquo" ? out.getInt32Ty() : type;
  llvm::BasicBlock& start = call.getFunction()->getEntryBlock();
  operands.push_back(builder(&start, start.begin()).CreateAlloca(second_type));
  llvm::Value* first = call_builtin(out, "__spirv_ocl_" + name, type, operands, effect::memory, second_type);
  llvm::Value* second = out.CreateLoad(second_type, operands.back());
  if (destination == nullptr)
    return out.CreateInsertValue(out.CreateInsertValue(llvm::PoisonValue::get(call.getType()), first, 0), second, 1);
  out.CreateStore(second, destination);
  return first;
}

/// PoCL loses the sign of a result that underflows. It is negative where the argument's floor is odd.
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
  // The host's FP_ILOGBNAN is what the source compares with.
  if (name == "ilogb")
    return out.CreateSelect(out.CreateFCmpUNO(operands[0], operands[0]), out.getInt32(FP_ILOGBNAN), result);
  if (name == "tgamma") return sign_zero_of_gamma(out, operands[0], result);
  return result;
}

} // namespace

void lower_paired_maths(llvm::Function& function) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    const llvm::StringRef name = opencl_name(*call->getCalledFunction());
    if (!llvm::is_contained({"frexp", "modf", "remquo", "sincos"}, name)) continue;
    builder out(call);
    replace(*call, call_for_two(out, *call, name));
  }
}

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

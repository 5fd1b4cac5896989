#include "lowering/ptx/maths.hpp"

#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/ptx/toolkit.hpp"
#include "lowering/transforms/libraries.hpp"
#include "lowering/transforms/maths_calls.hpp"
#include "support/llvm_versions.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

#include <functional>
#include <numbers>

namespace falx::lowering::ptx {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Value;
using values = maths_operands;

/// The functions that the GPU's special function unit can compute.
constexpr llvm::StringLiteral approximated_functions[] = {"sin",   "cos",  "tan", "exp2",  "exp",
                                                          "exp10", "log2", "log", "log10", "pow"};

/// Computes one of those.
Value* approximate(builder& out, llvm::StringRef name, const values& operands) {
  using namespace std::numbers;
  Value* x = operands[0];
  const auto unit = [&](intrinsic::ID id, Value* value) -> Value* {
    return out.CreateIntrinsic(x->getType(), id, {value});
  };
  const auto scaled = [&](Value* value, double by) {
    return out.CreateFMul(value, llvm::ConstantFP::get(x->getType(), by));
  };
  const intrinsic::ID power_of_two = intrinsic::lookupIntrinsicID(llvm_versions::ptx_exp2_intrinsic);
  if (name == "sin") return unit(intrinsic::nvvm_sin_approx_ftz_f, x);
  if (name == "cos") return unit(intrinsic::nvvm_cos_approx_ftz_f, x);
  if (name == "tan") return out.CreateFDiv(approximate(out, "sin", operands), approximate(out, "cos", operands));
  if (name == "exp2") return unit(power_of_two, x);
  if (name == "exp") return unit(power_of_two, scaled(x, log2e));
  if (name == "exp10") return unit(power_of_two, scaled(x, ln10 * log2e));
  if (name == "log2") return unit(intrinsic::nvvm_lg2_approx_ftz_f, x);
  if (name == "log") return scaled(unit(intrinsic::nvvm_lg2_approx_ftz_f, x), ln2);
  if (name == "log10") return scaled(unit(intrinsic::nvvm_lg2_approx_ftz_f, x), ln2 * log10e);

  // Unlike CUDA's, this `pow` is right for negative bases, and where the exponent is 0.
  Value* y = operands[1];
  Value* logarithm = unit(intrinsic::nvvm_lg2_approx_ftz_f, unit(intrinsic::fabs, x));
  Value* magnitude = unit(power_of_two, out.CreateFMul(y, logarithm));
  Value* half = scaled(y, 0.5);
  Value* is_odd = out.CreateFCmpONE(half, unit(intrinsic::trunc, half));
  Value* power = out.CreateSelect(is_odd, out.CreateCopySign(magnitude, x), magnitude);
  return out.CreateSelect(out.CreateFCmpOEQ(y, llvm::ConstantFP::get(y->getType(), 0)),
                          llvm::ConstantFP::get(y->getType(), 1), power);
}

class maths_lowering {
public:
  maths_lowering(llvm::Module& module, const options& settings) : m_module(module), m_settings(settings) {}

  void run() && {
    llvm::SmallVector<llvm::IntrinsicInst*> calls;
    for (llvm::Function& function : m_module) calls.append(instructions_of<llvm::IntrinsicInst>(function));
    for (llvm::IntrinsicInst* call : calls)
      if (suits_library_sincos(*call)) call_library_sincos(*call);
    replace_maths(m_module, std::bind_front(&maths_lowering::compute, this));
    if (m_corrections != nullptr) link_library(m_module, std::move(m_corrections));
    if (m_library != nullptr) link_library(m_module, std::move(m_library));
    if (!m_settings.fast_math) return;
    m_module.addModuleFlag(llvm::Module::Override, "nvvm-reflect-ftz", 1);
    for (llvm::Function& function : m_module)
      if (!function.isDeclaration()) function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
  }

private:
  /// Only libdevice's is used, since libclc's `sin` has a correction that its `sincos` lacks.
  bool suits_library_sincos(const llvm::IntrinsicInst& call) {
    if (call.getIntrinsicID() != intrinsic::sincos) return false;
    const llvm::Type* real = call.getArgOperand(0)->getType();
    return (real->isDoubleTy() || (real->isFloatTy() && !call.hasApproxFunc())) &&
           library().getFunction("__nv_sincos") != nullptr;
  }

  void call_library_sincos(llvm::IntrinsicInst& call) {
    llvm::Type* real = call.getArgOperand(0)->getType();
    llvm::BasicBlock& start = call.getFunction()->getEntryBlock();
    builder out(&start, start.begin());
    const values operands{call.getArgOperand(0), out.CreateAlloca(real), out.CreateAlloca(real)};
    out.SetInsertPoint(&call);
    compute(out, "sincos", out.getVoidTy(), operands);
    Value* both = llvm::PoisonValue::get(call.getType());
    for (const unsigned part : {0, 1})
      both = out.CreateInsertValue(both, out.CreateLoad(real, operands[1 + part]), part);
    replace(call, both);
  }

  Value* compute(builder& out, llvm::StringRef name, llvm::Type* result, const values& operands) {
    const bool single = operands[0]->getType()->isFloatTy();
    if (name == "rsqrt") {
      const auto for_float = m_settings.fast_math ? intrinsic::nvvm_rsqrt_approx_ftz_f : intrinsic::nvvm_rsqrt_approx_f;
      return out.CreateIntrinsic(single ? for_float : intrinsic::nvvm_rsqrt_approx_d, operands);
    }
    if (single && out.getFastMathFlags().approxFunc() && llvm::is_contained(approximated_functions, name))
      return approximate(out, name, operands);
    auto* type = llvm::FunctionType::get(result, llvm::map_to_vector(operands, std::mem_fn(&Value::getType)), false);
    return out.CreateCall(m_module.getOrInsertFunction(symbol_of(name, *type), type), operands);
  }

  std::string symbol_of(llvm::StringRef name, const llvm::FunctionType& type) {
    const bool single = type.getParamType(0)->isFloatTy();
    const std::string nvidias = ("__nv_" + name + (single ? "f" : "")).str();
    if (library().getFunction(nvidias) != nullptr) return nvidias;
    if (m_corrections == nullptr) m_corrections = open_library(m_module, m_settings, "libclc-builtins.bc");
    const std::string corrected = ("falx_libclc_" + name + (single ? "f" : "")).str();
    if (m_corrections->getFunction(corrected) != nullptr) return corrected;
    const std::string real = single ? "f" : "d";
    std::string opencls = "_Z" + std::to_string(name.size()) + name.str();
    for (const llvm::Type* operand : type.params())
      opencls += !operand->isPointerTy() ? (operand->isIntegerTy() ? "i" : real) : name == "modf" ? "P" + real : "Pi";
    if (library().getFunction(opencls) == nullptr)
      llvm::reportFatalUsageError("falx: " + library().getModuleIdentifier() + " has no " + name);
    return opencls;
  }

  llvm::Module& library() {
    if (m_library == nullptr) m_library = open_library(m_module, find_maths_library(m_settings));
    return *m_library;
  }

  llvm::Module& m_module;
  const options& m_settings;
  std::unique_ptr<llvm::Module> m_library;
  std::unique_ptr<llvm::Module> m_corrections;
};

} // namespace

bool needs_maths_library(const llvm::CallInst& call) { return !library_function_of(call).empty(); }

bool is_approximated(const llvm::Instruction& instruction) {
  if (!instruction.getType()->isFloatTy() || !llvm::isa<llvm::FPMathOperator>(instruction) ||
      !instruction.hasApproxFunc())
    return false;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr ? llvm::is_contained(approximated_functions, library_function_of(*call))
                         : instruction.getOpcode() == llvm::Instruction::FDiv;
}

void lower_maths(llvm::Module& module, const options& settings) { maths_lowering(module, settings).run(); }

} // namespace falx::lowering::ptx

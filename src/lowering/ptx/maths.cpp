#include "lowering/ptx/maths.hpp"

#include "lowering/builtins.hpp"
#include "lowering/c_maths.hpp"
#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/transforms/libraries.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

#include <numbers>

namespace falx::lowering::ptx {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Value;
using values = llvm::SmallVector<Value*, 3>;

/// The C name of the function that a call computes, as spelt for `double`. It is empty if the call is not maths, or if
/// the GPU has an instruction for it.
llvm::StringRef function_of(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration()) return {};
  if (!callee->isIntrinsic()) return c_maths_function(callee->getName()).value_or("");
  const llvm::StringRef name = intrinsic::getBaseName(callee->getIntrinsicID()).drop_front(std::strlen("llvm."));
  if (name == "sincos" || (name == "powi" && !llvm::isa<llvm::Constant>(call.getArgOperand(1)))) return name;
  const bool is_instruction = llvm::is_contained(
      {"ceil", "copysign", "fabs", "floor", "fma", "nearbyint", "rint", "round", "sqrt", "trunc"}, name);
  return !is_instruction && c_maths_function(name) == std::string_view(name) ? name : "";
}

/// Computes the function on the GPU's special function unit. Returns null if that cannot do it.
Value* approximate(builder& out, llvm::StringRef name, const values& operands) {
  using namespace std::numbers;
  Value* x = operands[0];
  const auto unit = [&](intrinsic::ID id, Value* value) -> Value* {
    return out.CreateIntrinsic(x->getType(), id, {value});
  };
  const auto scaled = [&](Value* value, double by) {
    return out.CreateFMul(value, llvm::ConstantFP::get(x->getType(), by));
  };
  if (name == "sin") return unit(intrinsic::nvvm_sin_approx_ftz_f, x);
  if (name == "cos") return unit(intrinsic::nvvm_cos_approx_ftz_f, x);
  if (name == "tan") return out.CreateFDiv(approximate(out, "sin", operands), approximate(out, "cos", operands));
  if (name == "exp2") return unit(intrinsic::nvvm_ex2_approx_ftz, x);
  if (name == "exp") return unit(intrinsic::nvvm_ex2_approx_ftz, scaled(x, log2e));
  if (name == "exp10") return unit(intrinsic::nvvm_ex2_approx_ftz, scaled(x, ln10 * log2e));
  if (name == "log2") return unit(intrinsic::nvvm_lg2_approx_ftz_f, x);
  if (name == "log") return scaled(unit(intrinsic::nvvm_lg2_approx_ftz_f, x), ln2);
  if (name == "log10") return scaled(unit(intrinsic::nvvm_lg2_approx_ftz_f, x), ln2 * log10e);
  if (name != "pow") return nullptr;

  // Unlike CUDA's, this one is right for negative bases, and where the exponent is 0.
  Value* y = operands[1];
  Value* logarithm = unit(intrinsic::nvvm_lg2_approx_ftz_f, unit(intrinsic::fabs, x));
  Value* magnitude = unit(intrinsic::nvvm_ex2_approx_ftz, out.CreateFMul(y, logarithm));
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
    llvm::SmallVector<llvm::Instruction*> all;
    for (llvm::Function& function : m_module) all.append(instructions_of<llvm::Instruction>(function));
    for (llvm::Instruction* instruction : all) lower(*instruction);
    if (m_corrections != nullptr) link_library(m_module, std::move(m_corrections));
    if (m_library != nullptr) link_library(m_module, std::move(m_library));
    if (!m_settings.fast_math) return;
    m_module.addModuleFlag(llvm::Module::Override, "nvvm-reflect-ftz", 1);
    for (llvm::Function& function : m_module)
      if (!function.isDeclaration()) function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
  }

private:
  void lower(llvm::Instruction& instruction) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr && instruction.getOpcode() != llvm::Instruction::FRem) return;
    builder out(&instruction);
    if (llvm::isa<llvm::FPMathOperator>(instruction) && instruction.hasApproxFunc())
      out.getFastMathFlags().setApproxFunc();
    if (call == nullptr)
      return replace(instruction, compute(out, "fmod", instruction.getType(), values(instruction.operands())));

    const values operands(call->args());
    if (const llvm::StringRef name = function_of(*call); !name.empty())
      replace(*call, compute(out, name, call->getType(), operands));
    else if (builtin_called(*call) == builtin::rsqrt_f32)
      replace(*call, out.CreateIntrinsic(m_settings.fast_math ? intrinsic::nvvm_rsqrt_approx_ftz_f
                                                              : intrinsic::nvvm_rsqrt_approx_f,
                                         operands));
    else if (builtin_called(*call) == builtin::rsqrt_f64)
      replace(*call, out.CreateIntrinsic(intrinsic::nvvm_rsqrt_approx_d, operands));
  }

  Value* compute(builder& out, llvm::StringRef name, llvm::Type* result, values operands) {
    llvm::Type* real = operands[0]->getType();
    if (auto* pair = llvm::dyn_cast<llvm::StructType>(result)) return compute_pair(out, name, *pair, operands[0]);
    if (auto* lanes = llvm::dyn_cast<llvm::FixedVectorType>(real)) return compute_lanes(out, name, *lanes, operands);
    if (real->is16bitFPTy()) {
      for (Value*& operand : operands)
        if (operand->getType() == real) operand = out.CreateFPExt(operand, out.getFloatTy());
      return out.CreateFPTrunc(compute(out, name, out.getFloatTy(), operands), real);
    }
    if (name == "powi") {
      // A large exponent loses its parity as a float, so the sign is computed separately.
      Value* power = compute(out, "pow", result, {operands[0], out.CreateSIToFP(operands[1], real)});
      return out.CreateSelect(out.CreateTrunc(operands[1], out.getInt1Ty()), out.CreateCopySign(power, operands[0]),
                              power);
    }
    if (real->isFloatTy() && out.getFastMathFlags().approxFunc())
      if (Value* quick = approximate(out, name, operands)) return quick;
    auto* type = llvm::FunctionType::get(result, llvm::map_to_vector(operands, std::mem_fn(&Value::getType)), false);
    return out.CreateCall(m_module.getOrInsertFunction(symbol_of(name, *type), type), operands);
  }

  Value* compute_lanes(builder& out, llvm::StringRef name, llvm::FixedVectorType& type, const values& operands) {
    Value* all = llvm::PoisonValue::get(&type);
    for (unsigned lane = 0; lane < type.getNumElements(); ++lane) {
      const values parts = llvm::map_to_vector<3>(operands, [&](Value* operand) {
        return operand->getType()->isVectorTy() ? out.CreateExtractElement(operand, lane) : operand;
      });
      all = out.CreateInsertElement(all, compute(out, name, type.getElementType(), parts), lane);
    }
    return all;
  }

  /// LLVM's frexp, modf and sincos return both of their results.
  Value* compute_pair(builder& out, llvm::StringRef name, llvm::StructType& type, Value* x) {
    Value* first = nullptr;
    Value* second = nullptr;
    if (name == "sincos") {
      first = compute(out, "sin", x->getType(), {x});
      second = compute(out, "cos", x->getType(), {x});
    } else {
      llvm::BasicBlock& start = out.GetInsertBlock()->getParent()->getEntryBlock();
      llvm::Type* stored = type.getElementType(1)->is16bitFPTy() ? out.getFloatTy() : type.getElementType(1);
      Value* place = builder(&start, start.begin()).CreateAlloca(stored);
      first = compute(out, name, x->getType(), {x, place});
      second = out.CreateFPTrunc(out.CreateLoad(stored, place), type.getElementType(1));
    }
    return out.CreateInsertValue(out.CreateInsertValue(llvm::PoisonValue::get(&type), first, 0), second, 1);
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
    if (m_library == nullptr) m_library = open_library(m_module, m_settings, "ptx-maths.bc");
    return *m_library;
  }

  llvm::Module& m_module;
  const options& m_settings;
  std::unique_ptr<llvm::Module> m_library;
  std::unique_ptr<llvm::Module> m_corrections;
};

} // namespace

bool needs_maths_library(const llvm::CallInst& call) { return !function_of(call).empty(); }

void lower_maths(llvm::Module& module, const options& settings) { maths_lowering(module, settings).run(); }

} // namespace falx::lowering::ptx

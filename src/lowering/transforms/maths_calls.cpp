#include "lowering/transforms/maths_calls.hpp"

#include "lowering/builtins.hpp"
#include "lowering/c_maths.hpp"
#include "lowering/editing.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace falx::lowering {
namespace {

using llvm::Value;
using builder = llvm::IRBuilder<>;
using values = maths_operands;

class maths_splitter {
public:
  explicit maths_splitter(maths_emitter emit) : m_emit(emit) {}

  void lower(llvm::Instruction& instruction) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr && instruction.getOpcode() != llvm::Instruction::FRem) return;
    builder out(&instruction);
    if (llvm::isa<llvm::FPMathOperator>(instruction) && instruction.hasApproxFunc())
      out.getFastMathFlags().setApproxFunc();
    if (call == nullptr)
      return replace(instruction, compute(out, "fmod", instruction.getType(), values(instruction.operands())));

    const auto which = builtin_called(*call);
    const bool is_rsqrt = which == builtin::rsqrt_f32 || which == builtin::rsqrt_f64;
    if (const llvm::StringRef name = is_rsqrt ? "rsqrt" : library_function_of(*call); !name.empty())
      replace(*call, compute(out, name, call->getType(), values(call->args())));
  }

private:
  Value* compute(builder& out, llvm::StringRef name, llvm::Type* result, values operands) {
    llvm::Type* real = operands[0]->getType();
    if (auto* pair = llvm::dyn_cast<llvm::StructType>(result)) return compute_pair(out, name, *pair, operands[0]);
    if (auto* lanes = llvm::dyn_cast<llvm::FixedVectorType>(real)) return compute_lanes(out, name, *lanes, operands);
    if (real->is16bitFPTy()) {
      for (Value*& operand : operands)
        if (operand->getType() == real) operand = out.CreateFPExt(operand, out.getFloatTy());
      return out.CreateFPTrunc(compute(out, name, out.getFloatTy(), operands), real);
    }
    if (name != "powi") return m_emit(out, name, result, operands);
    // A large exponent loses its parity as a float, so the sign is computed separately.
    Value* power = compute(out, "pow", result, {operands[0], out.CreateSIToFP(operands[1], real)});
    return out.CreateSelect(out.CreateTrunc(operands[1], out.getInt1Ty()), out.CreateCopySign(power, operands[0]),
                            power);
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

  maths_emitter m_emit;
};

} // namespace

llvm::StringRef library_function_of(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration()) return {};
  if (!callee->isIntrinsic()) return c_maths_function(callee->getName()).value_or("");
  const llvm::StringRef name = llvm::Intrinsic::getBaseName(callee->getIntrinsicID()).drop_front(std::strlen("llvm."));
  if (name == "sincos" || (name == "powi" && !llvm::isa<llvm::Constant>(call.getArgOperand(1)))) return name;
  const bool is_instruction = llvm::is_contained(
      {"ceil", "copysign", "fabs", "floor", "fma", "nearbyint", "rint", "round", "sqrt", "trunc"}, name);
  return !is_instruction && c_maths_function(name) == std::string_view(name) ? name : "";
}

void replace_maths(llvm::Module& module, maths_emitter emit) {
  llvm::SmallVector<llvm::Instruction*> all;
  for (llvm::Function& function : module) all.append(instructions_of<llvm::Instruction>(function));
  maths_splitter splitter(emit);
  for (llvm::Instruction* instruction : all) splitter.lower(*instruction);
}

} // namespace falx::lowering

#include "lowering/host/passes/constant_powers.hpp"

#include "lowering/host/maths/maths.hpp"

#include <llvm/IR/PatternMatch.h>

namespace falx::lowering::host {
namespace {

constexpr unsigned largest_exponent = 8;

Value* power(builder& b, Value* x, unsigned exponent) {
  if (exponent == 1) return x;
  Value* half = power(b, x, exponent / 2);
  Value* square = b.CreateFMul(half, half);
  return exponent % 2 == 0 ? square : b.CreateFMul(square, x);
}

} // namespace

void expand_constant_powers(Function& body) {
  using namespace llvm::PatternMatch;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(body)) {
    if (maths_name(*call) != "pow" || call->getType()->getScalarType()->is16bitFPTy()) continue;
    const auto exponents = llvm::seq_inclusive(2U, largest_exponent);
    const auto found =
        llvm::find_if(exponents, [&](unsigned each) { return match(call->getArgOperand(1), m_SpecificFP(each)); });
    if (found == exponents.end()) continue;
    builder b(call);
    replace(*call, power(b, call->getArgOperand(0), *found));
  }
}

} // namespace falx::lowering::host

// Rewrites the intrinsics that portable.cpp does not list, where listed ones or instructions mean the same.

#include "lowering/editing.hpp"
#include "lowering/neutral/steps.hpp"
#include "lowering/pipeline.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::neutral {
namespace {

namespace id = llvm::Intrinsic;
using builder = llvm::IRBuilder<>;
using llvm::Value;

/// Rounds and converts, as `lround` and `lrint` do. C leaves the result unspecified where it does not fit, so it must
/// not be poison.
Value* round_to_integer(builder& out, id::ID rounding, llvm::IntrinsicInst& call) {
  return out.CreateFreeze(out.CreateFPToSI(out.CreateUnaryIntrinsic(rounding, call.getArgOperand(0)), call.getType()));
}

Value* reduce(builder& out, id::ID combine, Value* vector) {
  Value* result = out.CreateExtractElement(vector, std::uint64_t{0});
  for (unsigned i = 1; i < llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements(); ++i)
    result = out.CreateBinaryIntrinsic(combine, result, out.CreateExtractElement(vector, i));
  return result;
}

/// Gives `ldexp` an exponent of 32 bits. Exponents beyond the range of int give the same results as its bounds do.
Value* scale_by_int(builder& out, llvm::IntrinsicInst& call) {
  Value* exponent = call.getArgOperand(1);
  llvm::Type* type = exponent->getType();
  if (type->isIntOrIntVectorTy(32)) return nullptr;
  if (type->getScalarSizeInBits() > 32) {
    exponent = out.CreateBinaryIntrinsic(id::smin, exponent, llvm::ConstantInt::getSigned(type, INT32_MAX));
    exponent = out.CreateBinaryIntrinsic(id::smax, exponent, llvm::ConstantInt::getSigned(type, INT32_MIN));
  }
  return out.CreateLdexp(call.getArgOperand(0), out.CreateSExtOrTrunc(exponent, type->getWithNewBitWidth(32)));
}

/// Returns the value that replaces the call, or null if the call stays.
Value* rewritten(llvm::IntrinsicInst& call) {
  builder out(&call);
  switch (call.getIntrinsicID()) {
  case id::lround:
  case id::llround: return round_to_integer(out, id::round, call);
  case id::lrint:
  case id::llrint: return round_to_integer(out, id::rint, call);
  case id::vector_reduce_fmaximum: return reduce(out, id::maximum, call.getArgOperand(0));
  case id::vector_reduce_fminimum: return reduce(out, id::minimum, call.getArgOperand(0));
  case id::ldexp: return scale_by_int(out, call);
  default: return nullptr;
  }
}

} // namespace

void rewrite_intrinsics(llvm::Module& module) {
  pass_runner passes(nullptr);
  for (llvm::Function& function : module) {
    if (calls_intrinsic(function, {"llvm.is.constant", "llvm.objectsize"}))
      passes.run(function, "lower-constant-intrinsics,instsimplify,simplifycfg,adce");
    // Code with the host's intrinsics is for the CPU alone, whose code generator takes masked accesses.
    if (calls_intrinsic(function, {"llvm.masked."}) && !calls_intrinsic(function, {"llvm.x86.", "llvm.aarch64."}))
      passes.run(function, "scalarize-masked-mem-intrin");
    for (llvm::IntrinsicInst* call : instructions_of<llvm::IntrinsicInst>(function))
      if (Value* value = rewritten(*call)) replace(*call, value);
  }
}

} // namespace falx::lowering::neutral

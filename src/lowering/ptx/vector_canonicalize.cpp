#include "lowering/ptx/vector_canonicalize.hpp"

#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::ptx {

void scalarise_canonicalize(llvm::Function& function) {
  for (llvm::IntrinsicInst* call : instructions_of<llvm::IntrinsicInst>(function)) {
    const auto* type = llvm::dyn_cast<llvm::FixedVectorType>(call->getType());
    if (call->getIntrinsicID() != llvm::Intrinsic::canonicalize || type == nullptr) continue;
    builder out(call);
    llvm::Value* result = llvm::PoisonValue::get(call->getType());
    for (unsigned i = 0; i < type->getNumElements(); ++i) {
      llvm::Value* element = out.CreateExtractElement(call->getArgOperand(0), i);
      result = out.CreateInsertElement(result, out.CreateUnaryIntrinsic(llvm::Intrinsic::canonicalize, element), i);
    }
    replace(*call, result);
  }
}

} // namespace falx::lowering::ptx

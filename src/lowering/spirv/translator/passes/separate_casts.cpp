#include "lowering/spirv/translator/passes/separate_casts.hpp"

#include "lowering/spirv/translator/common/ir.hpp"

namespace falx::lowering::spirv {

void separate_casts(llvm::Function& function) {
  const auto resizes = llvm::IsaPred<llvm::TruncInst, llvm::ZExtInst, llvm::SExtInst>;
  for (llvm::CastInst* cast : instructions_of<llvm::CastInst>(function)) {
    llvm::Value* source = cast->getOperand(0);
    if (resizes(cast) && (resizes(source) || llvm::isa<llvm::Constant>(source)))
      cast->setOperand(0, llvm::BinaryOperator::CreateOr(source, llvm::Constant::getNullValue(source->getType()), "",
                                                         cast->getIterator()));
  }
}

} // namespace falx::lowering::spirv

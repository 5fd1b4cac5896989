#include "lowering/transforms/contraction.hpp"

#include "lowering/editing.hpp"

namespace falx::lowering {

void allow_contraction(llvm::Function& function) {
  for (llvm::BinaryOperator* operation : instructions_of<llvm::BinaryOperator>(function))
    if (llvm::isa<llvm::FPMathOperator>(operation)) operation->setHasAllowContract(true);
}

} // namespace falx::lowering

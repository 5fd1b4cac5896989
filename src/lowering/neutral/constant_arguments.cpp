#include "lowering/neutral/steps.hpp"

namespace falx::lowering::neutral {

void promise_constant_arguments(llvm::Module& module) {
  for (const kernel& each : kernels_of(module)) {
    each.function->addParamAttr(0, llvm::Attribute::NoAlias);
    each.function->addParamAttr(0, llvm::Attribute::NonNull);
  }
}

} // namespace falx::lowering::neutral

#include "lowering/host/passes/pure_builtins.hpp"

#include "lowering/builtins.hpp"
#include "lowering/host/common/builder.hpp"
#include "lowering/transforms/driver_collectives.hpp"

namespace falx::lowering::host {
namespace {

void lower_calls(Function& function) {
  drop_driver_collectives(function);
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    const auto which = builtin_called(*call);
    if (!which || class_of(*which) != builtin_class::pure) continue;
    builder b(call);
    if (which == builtin::is_cpu) {
      replace(*call, b.getTrue());
      continue;
    }
    b.setFastMathFlags(call->getFastMathFlags());
    Value* root = b.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, call->getArgOperand(0));
    replace(*call, b.CreateFDiv(llvm::ConstantFP::get(call->getType(), 1), root));
  }
}

} // namespace

void lower_pure_builtins(llvm::Module& module) {
  for (Function& function : module) lower_calls(function);
}

} // namespace falx::lowering::host

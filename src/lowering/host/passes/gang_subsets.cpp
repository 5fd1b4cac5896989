#include "lowering/host/passes/gang_subsets.hpp"

#include "lowering/builtins.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace falx::lowering::host {
namespace {

Value* for_whole_gang(llvm::CallInst& call) {
  builder b(&call);
  const auto collective = [&](llvm::StringRef name, Type* result, llvm::ArrayRef<Value*> arguments) {
    auto* type = llvm::FunctionType::get(result, llvm::map_to_vector(arguments, std::mem_fn(&Value::getType)), false);
    llvm::CallInst* made = b.CreateCall(call.getModule()->getOrInsertFunction(name, type), arguments);
    made->setConvergent();
    return made;
  };
  const auto ballot = [&](Value* predicate) {
    return b.CreateTrunc(collective("__falx_ballot", b.getInt64Ty(), {predicate}), b.getInt32Ty());
  };
  switch (*builtin_called(call)) {
  case builtin::subset_shuffle:
    return collective("__falx_shuffle_32", b.getInt32Ty(), {call.getArgOperand(0), call.getArgOperand(1)});
  case builtin::subset_ballot: return b.CreateAnd(ballot(call.getArgOperand(0)), call.getArgOperand(1));
  case builtin::tangle: return ballot(b.getTrue());
  default: return collective("__falx_sub_group_barrier", b.getVoidTy(), {});
  }
}

} // namespace

void lower_gang_subsets(Function& body) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(body))
    if (is_subset_collective(*call)) replace(*call, for_whole_gang(*call));
}

} // namespace falx::lowering::host

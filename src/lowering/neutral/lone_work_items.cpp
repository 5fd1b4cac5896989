#include "lowering/builtins.hpp"
#include "lowering/editing.hpp"
#include "lowering/neutral/steps.hpp"
#include "support/check.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::lowering::neutral {
namespace {

using builder = llvm::IRBuilder<>;

/// Calls another query, which has the same type and attributes, for the same axis.
llvm::Value* ask_instead(builder& build, llvm::CallInst& call, llvm::StringRef name) {
  const llvm::FunctionCallee query =
      call.getModule()->getOrInsertFunction(name, call.getFunctionType(), call.getCalledFunction()->getAttributes());
  return build.CreateCall(query, {call.getArgOperand(0)});
}

llvm::Value* answer(llvm::CallInst& call, builtin which) {
  builder build(&call);
  switch (which) {
  case builtin::group_id: return ask_instead(build, call, "__falx_global_id");
  case builtin::group_count: return ask_instead(build, call, "__falx_global_size");
  case builtin::local_id:
  case builtin::sub_group_id:
  case builtin::sub_group_lane: return llvm::ConstantInt::get(call.getType(), 0);
  case builtin::local_size:
  case builtin::sub_group_count:
  case builtin::sub_group_size:
  case builtin::sub_group_width:
  case builtin::tangle: return llvm::ConstantInt::get(call.getType(), 1);
  case builtin::shuffle_32:
  case builtin::shuffle_64:
  case builtin::subset_shuffle:
  case builtin::ballot:
  case builtin::subset_ballot:
  case builtin::combine: return build.CreateZExt(call.getArgOperand(0), call.getType());
  case builtin::barrier:
  case builtin::sub_group_barrier:
  case builtin::subset_barrier: return nullptr;
  default: FALX_UNREACHABLE();
  }
}

llvm::Value* private_memory_for(llvm::CallInst& call) {
  const auto constant = [&](unsigned index) {
    return llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
  };
  builder build(&*call.getFunction()->getEntryBlock().begin());
  llvm::AllocaInst* memory = build.CreateAlloca(llvm::ArrayType::get(build.getInt8Ty(), constant(0)));
  memory->setAlignment(llvm::Align(constant(1)));
  return memory;
}

} // namespace

void make_groups_of_one(llvm::Function& kernel) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(kernel)) {
    if (const auto which = builtin_called(*call); which && class_of(*which) >= builtin_class::group_query)
      replace(*call, answer(*call, *which));
    else if (call->getCalledOperand()->getName() == "__falx_collective_memory")
      replace(*call, private_memory_for(*call));
  }
}

} // namespace falx::lowering::neutral

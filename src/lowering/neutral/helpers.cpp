#include "lowering/marks.hpp"
#include "lowering/neutral/steps.hpp"
#include "lowering/pipeline.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::neutral {

std::vector<llvm::CallInst*> calls_of(llvm::Function* function) {
  std::vector<llvm::CallInst*> calls;
  if (function == nullptr) return calls;
  for (llvm::User* user : function->users())
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(user); call && call->getCalledFunction() == function)
      calls.push_back(call);
  return calls;
}

void remove_unused(llvm::Module& module) { pass_runner(nullptr).run(module, "globaldce,strip-dead-prototypes"); }

void simplify_resolved(llvm::Module& module) {
  pass_runner(nullptr).run(module, "function(instcombine<no-verify-fixpoint>,simplifycfg),cgscc(function-attrs)");
}

bool is_exported(const llvm::Function& function) {
  return function.hasFnAttribute(marks::external) && !function.isDeclaration();
}

bool calls_intrinsic(const llvm::Function& function, std::initializer_list<llvm::StringRef> prefixes) {
  return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    return call != nullptr && llvm::any_of(prefixes, [&](llvm::StringRef prefix) {
             return call->getCalledFunction()->getName().starts_with(prefix);
           });
  });
}

void promise_no_side_effects(llvm::Function& function, llvm::MemoryEffects effects) {
  function.setMemoryEffects(effects);
  function.setDoesNotThrow();
  function.setWillReturn();
  function.setNoSync();
  function.setDoesNotFreeMemory();
  if (effects.doesNotAccessMemory()) function.addFnAttr(llvm::Attribute::Speculatable);
}

llvm::BasicBlock* add_trap(llvm::Function& function) {
  llvm::IRBuilder<> out(llvm::BasicBlock::Create(function.getContext(), "", &function));
  out.CreateIntrinsic(llvm::Intrinsic::trap, {});
  return out.CreateUnreachable()->getParent();
}

} // namespace falx::lowering::neutral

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

llvm::Constant* add_local_memory(llvm::Module& module, std::uint64_t bytes, std::uint64_t alignment, bool dynamic) {
  llvm::LLVMContext& context = module.getContext();
  llvm::GlobalVariable* memory = dynamic ? module.getNamedGlobal(dynamic_local_memory) : nullptr;
  if (memory == nullptr) {
    auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(context), bytes);
    memory = new llvm::GlobalVariable(
        module, type, false, dynamic ? llvm::GlobalValue::ExternalLinkage : llvm::GlobalValue::InternalLinkage,
        dynamic ? nullptr : llvm::UndefValue::get(type), dynamic ? dynamic_local_memory : "falx.local_memory", nullptr,
        llvm::GlobalValue::NotThreadLocal, local_address_space);
    memory->setAlignment(llvm::Align(alignment));
  }
  return llvm::ConstantExpr::getAddrSpaceCast(memory, llvm::PointerType::getUnqual(context));
}

llvm::BasicBlock* add_trap(llvm::Function& function) {
  llvm::IRBuilder<> out(llvm::BasicBlock::Create(function.getContext(), "", &function));
  out.CreateIntrinsic(llvm::Intrinsic::trap, {});
  return out.CreateUnreachable()->getParent();
}

} // namespace falx::lowering::neutral

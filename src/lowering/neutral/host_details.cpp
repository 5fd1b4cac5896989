#include "lowering/editing.hpp"
#include "lowering/neutral/portable.hpp"
#include "lowering/neutral/steps.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::lowering::neutral {
namespace {

using llvm::Attribute;

bool is_instrumentation(const llvm::Function& callee) {
  return llvm::any_of(std::initializer_list<llvm::StringRef>{"__ubsan_", "__sanitizer_", "__asan_handle_no_return",
                                                             "llvm.ubsantrap", "llvm.instrprof.", "llvm.var.annotation",
                                                             "llvm.fake.use", "llvm.pseudoprobe", "llvm.xray."},
                      [&](llvm::StringRef prefix) { return callee.getName().starts_with(prefix); });
}

/// Erases the call. A handler that does not return ends in `unreachable`, which alone would promise that the check
/// always passes.
void remove_instrumentation(llvm::CallInst& call) {
  llvm::BasicBlock* handler = call.getParent();
  if (call.doesNotReturn())
    for (llvm::BasicBlock* test : llvm::predecessors(handler))
      if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(test->getTerminator()); branch && branch->isConditional())
        branch->setCondition(llvm::ConstantInt::getBool(call.getContext(), branch->getSuccessor(0) != handler));
  call.eraseFromParent();
}

/// The value that an intrinsic has without the host's instrumentation and threads. It is null for any other call.
llvm::Value* plain_value(llvm::CallInst& call) {
  namespace id = llvm::Intrinsic;
  switch (call.getIntrinsicID()) {
  case id::annotation:
  case id::ptr_annotation:
  case id::threadlocal_address: return call.getArgOperand(0);
  case id::allow_runtime_check: return llvm::ConstantInt::getTrue(call.getType());
  case id::allow_ubsan_check: return llvm::ConstantInt::getFalse(call.getType());
  default: break;
  }
  const bool asks_for_sanitizer = call.getCalledOperand()->getName().starts_with("llvm.allow.sanitize.");
  return asks_for_sanitizer ? llvm::ConstantInt::getFalse(call.getType()) : nullptr;
}

/// `asm volatile("" ::: "memory")`, which asks only that the compiler keep its order.
bool is_compiler_barrier(const llvm::CallInst& call) {
  const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
  return assembly != nullptr && assembly->getAsmString().empty() && call.getType()->isVoidTy() && call.arg_empty();
}

bool needs_features(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return (call.isInlineAsm() || (callee != nullptr && callee->isTargetIntrinsic())) && !is_target_code(call);
}

void remove_host_attributes(llvm::Function& function) {
  // At -O0 the front end marks everything noinline, so there it is not the user's wish.
  if (function.hasOptNone()) function.removeFnAttr(Attribute::NoInline);
  for (const auto kind : {Attribute::OptimizeNone, Attribute::StackProtect, Attribute::StackProtectStrong,
                          Attribute::StackProtectReq, Attribute::OptimizeForSize, Attribute::MinSize})
    function.removeFnAttr(kind);
  for (const char* name : {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width", "probe-stack",
                           "stack-protector-buffer-size", "instrument-function-entry", "instrument-function-exit",
                           "instrument-function-entry-inlined", "instrument-function-exit-inlined"})
    function.removeFnAttr(name);
  // LLVM 21 would apply -ffast-math to the whole function, and so to the exact steps of the maths that is inlined
  // there. The user's own instructions have their flags.
  function.removeFnAttr("unsafe-fp-math");
  function.setDoesNotThrow();
  function.eraseMetadata(llvm::LLVMContext::MD_func_sanitize);
}

void remove_host_instructions(llvm::Function& function) {
  for (llvm::BasicBlock& block : function)
    if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator())) llvm::changeToCall(invoke);

  const llvm::StringRef features = function.getFnAttribute("target-features").getValueAsString();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr) continue;
    const llvm::Function* callee = call->getCalledFunction();
    if (call->isMustTailCall()) call->setTailCallKind(llvm::CallInst::TCK_None);
    if (is_compiler_barrier(*call)) {
      new llvm::FenceInst(call->getContext(), llvm::AtomicOrdering::SequentiallyConsistent,
                          llvm::SyncScope::SingleThread, call->getIterator());
      call->eraseFromParent();
    } else if (callee != nullptr && is_instrumentation(*callee) && call->use_empty()) {
      remove_instrumentation(*call);
    } else if (llvm::Value* value = plain_value(*call)) {
      replace(*call, value);
    } else if (needs_features(*call) && !call->hasFnAttr(host_features_mark)) {
      // This step runs again after a library is linked in, and by then the function has lost its features.
      call->addFnAttr(Attribute::get(call->getContext(), host_features_mark, features));
    }
  }

  for (llvm::BasicBlock& block : function) llvm::ConstantFoldTerminator(&block);
  llvm::removeUnreachableBlocks(function);
  function.setPersonalityFn(nullptr);
}

} // namespace

void remove_host_details(llvm::Module& module) {
  for (llvm::CallInst* call : calls_of(module.getFunction("__falx_is_device"))) {
    call->setDoesNotAccessMemory(); // So that the call goes too.
    call->addFnAttr(Attribute::WillReturn);
    llvm::replaceAndRecursivelySimplify(call, llvm::ConstantInt::getTrue(call->getType()));
  }
  // `check` refuses those that are not constant, and each thread's copy of a constant is the same.
  for (llvm::GlobalVariable& variable : module.globals()) variable.setThreadLocal(false);
  for (llvm::Function& function : module) {
    if (function.isIntrinsic()) continue;
    if (!function.isDeclaration()) remove_host_instructions(function);
    remove_host_attributes(function);
  }
}

} // namespace falx::lowering::neutral

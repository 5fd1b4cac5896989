// Instruments the host's code under -fsanitize=sycl. It runs ThreadSanitizer's own pass, and then points the calls at
// the checker (src/checker/host/). Clang loads it after Falx's main plugin, so each of its steps follows that one's.

#include "support/llvm_versions.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Instrumentation/ThreadSanitizer.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include FALX_PASS_PLUGIN_HEADER

namespace falx::host_checks {
namespace {

/// It is named so that the linker's "undefined reference" explains itself.
constexpr const char* library_marker = "link this program with -fsanitize=sycl";

/// The attribute also keeps the optimiser from adding loads that the source does not have.
void request_instrumentation(llvm::Module& module) {
  for (llvm::Function& function : module)
    if (!function.isDeclaration()) function.addFnAttr(llvm::Attribute::SanitizeThread);
}

/// A thread that checked code starts is taken to synchronise where the checker can see it. Any other is not.
bool starts_thread(llvm::StringRef callee) {
  return callee == "pthread_create" || callee.starts_with("_ZNSt6thread15_M_start_thread");
}

/// These library functions read or write the memory that they are given, or order threads.
bool is_wrapped(llvm::StringRef callee) {
  return llvm::is_contained({"memcmp", "bcmp", "memcpy", "memmove", "memset", "fread", "fwrite", "__cxa_guard_acquire",
                             "__cxa_guard_release"},
                            callee);
}

void redirect(llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration()) return;
  llvm::Module& module = *call.getModule();
  llvm::StringRef name = callee->getName();
  if (starts_thread(name)) {
    llvm::IRBuilder<> b(&call);
    b.CreateCall(module.getOrInsertFunction("__falx_host_starts_thread", b.getVoidTy()));
  } else if (name.consume_front("__tsan_") || is_wrapped(name)) {
    call.setCalledFunction(module.getOrInsertFunction(
        ("__falx_host_" + name).str(), callee->getFunctionType(),
        callee->getAttributes().removeFnAttribute(call.getContext(), llvm::Attribute::Memory)));
  }
}

void call_checker(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.hasFnAttribute(llvm::Attribute::SanitizeThread)) continue;
    for (llvm::Instruction& each : llvm::instructions(function))
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&each)) redirect(*call);
  }
  llvm::Constant* marker = module.getOrInsertGlobal(library_marker, llvm::Type::getInt8Ty(module.getContext()));
  llvm::appendToUsed(module, {new llvm::GlobalVariable(module, marker->getType(), true,
                                                       llvm::GlobalValue::PrivateLinkage, marker, "falx.checker")});
}

/// LLVM's pass would instrument the calls and atomics even of functions that did not ask for it.
void exempt_the_rest(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.hasFnAttribute(llvm::Attribute::DisableSanitizerInstrumentation))
      function.removeFnAttr(llvm::Attribute::SanitizeThread);
    else if (!function.isDeclaration() && !function.hasFnAttribute(llvm::Attribute::SanitizeThread))
      function.addFnAttr(llvm::Attribute::DisableSanitizerInstrumentation);
  }
}

struct module_step : llvm::PassInfoMixin<module_step> {
  void (*step)(llvm::Module&);

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*analyses*/) const {
    step(module);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

void add_passes(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, auto...) { passes.addPass(module_step{{}, request_instrumentation}); });
  builder.registerOptimizerLastEPCallback([](llvm::ModulePassManager& passes, auto...) {
    passes.addPass(module_step{{}, exempt_the_rest});
    passes.addPass(llvm::createModuleToFunctionPassAdaptor(llvm::ThreadSanitizerPass()));
    passes.addPass(module_step{{}, call_checker});
  });
}

} // namespace
} // namespace falx::host_checks

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "falx-host-checks", "1", falx::host_checks::add_passes};
}

#include "lowering/builtins.hpp"
#include "lowering/c_maths.hpp"
#include "lowering/neutral/steps.hpp"
#include "lowering/texture_builtins.hpp"
#include "lowering/transforms/libraries.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::neutral {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Attribute;

/// Replaces each call with what `build` makes in its place, under the call's own fast-math flags.
void rewrite_calls(llvm::Function* function,
                   llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&, llvm::CallInst&)> build) {
  for (llvm::CallInst* call : calls_of(function)) {
    llvm::IRBuilder<> builder(call);
    if (llvm::isa<llvm::FPMathOperator>(call)) builder.setFastMathFlags(call->getFastMathFlags());
    llvm::Value* replacement = build(builder, *call);
    if (!call->use_empty()) call->replaceAllUsesWith(replacement);
    call->eraseFromParent();
  }
}

llvm::Value* call_intrinsic(llvm::IRBuilder<>& builder, intrinsic::ID id, llvm::CallInst& call) {
  const llvm::SmallVector<llvm::Value*> arguments(call.args());
  return builder.CreateIntrinsic(call.getType(), id, arguments);
}

intrinsic::ID intrinsic_for(llvm::StringRef name) {
#define FALX_SAME(function) .Case(#function, intrinsic::function)
  // clang-format off
  return llvm::StringSwitch<intrinsic::ID>(name)
      FALX_SAME(sqrt) FALX_SAME(sin) FALX_SAME(cos) FALX_SAME(exp) FALX_SAME(exp2) FALX_SAME(log) FALX_SAME(log2)
      FALX_SAME(log10) FALX_SAME(pow) FALX_SAME(fma) FALX_SAME(fabs) FALX_SAME(floor) FALX_SAME(ceil) FALX_SAME(trunc)
      FALX_SAME(rint) FALX_SAME(nearbyint) FALX_SAME(round) FALX_SAME(copysign)
      .Case("fmin", intrinsic::minnum)
      .Case("fmax", intrinsic::maxnum)
      .Default(intrinsic::not_intrinsic);
  // clang-format on
#undef FALX_SAME
}

void neutralise_maths(llvm::Function& function, llvm::StringRef double_name) {
  if (const auto id = intrinsic_for(double_name)) {
    rewrite_calls(&function, [&](auto& builder, auto& call) { return call_intrinsic(builder, id, call); });
    return;
  }
  const bool has_output = llvm::any_of(function.args(), [](const auto& a) { return a.getType()->isPointerTy(); });
  promise_no_side_effects(function, has_output ? llvm::MemoryEffects::argMemOnly() : llvm::MemoryEffects::none());
  for (llvm::CallInst* call : calls_of(&function)) call->removeFnAttr(Attribute::Memory);
}

void neutralise_native(llvm::Function& function, llvm::StringRef name) {
  rewrite_calls(&function, [&](llvm::IRBuilder<>& builder, llvm::CallInst& call) {
    builder.getFastMathFlags().setApproxFunc();
    if (name != "divide") return call_intrinsic(builder, intrinsic_for(name), call);
    builder.getFastMathFlags().setAllowReciprocal();
    return builder.CreateFDiv(call.getArgOperand(0), call.getArgOperand(1));
  });
}

void describe_builtin(llvm::Function& function) {
  if (const texture_builtin which = texture_builtin_of(function); which != texture_builtin::none) {
    promise_no_side_effects(function, effects_of(which));
    // Merging two calls would make variables of their constants.
    if (which != texture_builtin::has_textures) function.addFnAttr(Attribute::NoMerge);
    return;
  }
  const auto which = builtin_of(function);
  const bool returns_operand =
      function.getName() == "__falx_scoped" || function.getName().starts_with("__falx_launch_constant");
  if (returns_operand || (which && class_of(*which) <= builtin_class::group_query) ||
      llvm::is_contained({"__falx_local_memory", "__falx_group_scratch_offset", "__falx_architecture"},
                         function.getName())) {
    promise_no_side_effects(function, llvm::MemoryEffects::none());
    return;
  }
  function.setConvergent();
  function.setWillReturn();
  function.addFnAttr(Attribute::NoMerge);
  const bool allocates =
      function.getName() == "__falx_static_local_memory" || function.getName() == "__falx_collective_memory";
  if (allocates) function.addFnAttr(Attribute::NoDuplicate);
  if (allocates || function.getName() == "__falx_require_aspect" ||
      (which && class_of(*which) == builtin_class::exchange))
    function.setOnlyAccessesInaccessibleMemory();
}

/// Drops the checking flag of _FORTIFY_SOURCE.
void unfortify_printf(llvm::Module& module) {
  rewrite_calls(module.getFunction("__printf_chk"), [&](llvm::IRBuilder<>& builder, llvm::CallInst& call) {
    const llvm::SmallVector<llvm::Value*> arguments(llvm::drop_begin(call.args()));
    auto* type = llvm::FunctionType::get(call.getType(), {builder.getPtrTy()}, true);
    return builder.CreateCall(module.getOrInsertFunction("printf", type), arguments);
  });
}

/// The library names each function `falxc_NAME`, so that LLVM does not take it for the C library's. Kernels' names
/// start with `falx_`, so none is the same.
void link_c_library(llvm::Module& module, const options& settings, llvm::StringRef file) {
  std::unique_ptr<llvm::Module> library = open_library(module, settings, file);
  bool wanted = false;
  for (llvm::Function& function : module) {
    const std::string name = ("falxc_" + function.getName()).str();
    const llvm::Function* ours = library->getFunction(name);
    // The C library's headers define some functions for inlining, with tables that only the host has.
    if (!function.isDeclarationForLinker() || ours == nullptr || ours->getFunctionType() != function.getFunctionType())
      continue;
    function.deleteBody();
    function.setName(name);
    wanted = true;
  }
  if (!wanted) return;
  link_library(module, std::move(library));
  remove_host_details(module);
}

} // namespace

std::optional<std::string_view> c_maths_function_of(const llvm::Function& function) {
  const auto name = c_maths_function(function.getName());
  if (!name || !function.isDeclaration() || function.isVarArg()) return std::nullopt;
  llvm::LLVMContext& context = function.getContext();
  llvm::Type* real =
      function.getName().size() == name->size() ? llvm::Type::getDoubleTy(context) : llvm::Type::getFloatTy(context);
  llvm::Type* integer = llvm::Type::getInt32Ty(context);
  llvm::SmallVector<llvm::Type*, 3> parameters{real};
  if (llvm::is_contained({"atan2", "copysign", "fdim", "fma", "fmax", "fmin", "fmod", "hypot", "nextafter", "pow",
                          "remainder", "remquo"},
                         *name))
    parameters.push_back(real);
  if (name == "fma") parameters.push_back(real);
  if (name == "ldexp") parameters.push_back(integer);
  if (llvm::is_contained({"frexp", "modf", "remquo"}, *name))
    parameters.push_back(llvm::PointerType::getUnqual(context));
  const auto* type = llvm::FunctionType::get(name == "ilogb" ? integer : real, parameters, false);
  return type == function.getFunctionType() ? name : std::nullopt;
}

void replace_library_calls(llvm::Module& module, const options& settings) {
  // These libraries follow the host's calling convention, so each architecture has its own.
  const llvm::StringRef architecture = llvm::Triple::getArchTypeName(module.getTargetTriple().getArch());
  for (const char* name : {"common-", "complex-"})
    link_c_library(module, settings, (name + architecture + "-builtins.bc").str());
  unfortify_printf(module);
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (!function.isDeclaration()) continue;
    llvm::StringRef name = function.getName();
    if (const auto maths = c_maths_function_of(function))
      neutralise_maths(function, *maths);
    else if (name.consume_front("__falx_native_"))
      neutralise_native(function, name);
    else if (name.starts_with("__falx_"))
      describe_builtin(function);
    else if (name == "printf") // Or LLVM would make `puts` of it.
      for (llvm::CallInst* call : calls_of(&function)) call->addFnAttr(Attribute::NoBuiltin);
  }
}

} // namespace falx::lowering::neutral

#include "lowering/builtins.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>

namespace falx::lowering {

builtin_class class_of(builtin which) {
#define FALX_CLASS(name, kind) builtin_class::kind,
  constexpr builtin_class classes[] = {FALX_BUILTINS(FALX_CLASS)};
#undef FALX_CLASS
  return classes[static_cast<unsigned>(which)];
}

std::optional<builtin> builtin_of(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  if (!name.consume_front("__falx_")) return std::nullopt;
#define FALX_CASE(which, kind) .Case(#which, builtin::which)
  return llvm::StringSwitch<std::optional<builtin>>(name) FALX_BUILTINS(FALX_CASE).Default(std::nullopt);
#undef FALX_CASE
}

std::optional<builtin> builtin_called(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr ? builtin_of(*callee) : std::nullopt;
}

bool is_collective(const llvm::Value& value) {
  const auto which = builtin_called(value);
  return which && class_of(*which) >= builtin_class::exchange;
}

unsigned axis_of(const llvm::CallInst& call) {
  return llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue();
}

} // namespace falx::lowering

#include "lowering/host/maths/library.hpp"

#include "image/host_maths.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>

namespace falx::lowering::host {
namespace {

Value* call_pure(builder& b, const llvm::Twine& symbol, Type* type, llvm::ArrayRef<Value*> arguments) {
  llvm::FunctionCallee callee = b.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol.str(), llvm::FunctionType::get(type, llvm::SmallVector<Type*, 2>(arguments.size(), type), false));
  auto* declared = llvm::cast<Function>(callee.getCallee());
  declared->setDoesNotAccessMemory();
  declared->setDoesNotThrow();
  declared->setWillReturn();
  return b.CreateCall(callee, arguments);
}

} // namespace

unsigned library_arity(llvm::StringRef name) {
#define FALX_CASE(function, arity, accuracy) .Case(#function, arity)
  return llvm::StringSwitch<unsigned>(name) FALX_HOST_MATHS(FALX_CASE).Default(0);
#undef FALX_CASE
}

Value* call_maths_library(builder& b, const processor& target, llvm::StringRef name, llvm::ArrayRef<Value*> arguments) {
  Type* element = arguments.front()->getType()->getScalarType();
  const std::string stem = ("__falx_maths_" + name + (element->isFloatTy() ? "_f" : "_d")).str();
  auto* whole = llvm::dyn_cast<llvm::FixedVectorType>(arguments.front()->getType());
  if (whole == nullptr) return call_pure(b, stem + "1", element, arguments);

  const unsigned piece = std::min(whole->getNumElements(), target.register_bits / element->getScalarSizeInBits());
  builder::values pieces;
  for (unsigned first = 0; first < whole->getNumElements(); first += piece) {
    builder::values own;
    for (Value* argument : arguments) own.push_back(b.slice(argument, first, piece));
    pieces.push_back(call_pure(b, stem + llvm::Twine(piece), own.front()->getType(), own));
  }
  return b.concatenate(pieces);
}

Value* emit_fma_check(builder& b) {
  return b.CreateIsNotNull(call_pure(b, "__falx_maths_is_fused", b.getInt32Ty(), {}));
}

} // namespace falx::lowering::host

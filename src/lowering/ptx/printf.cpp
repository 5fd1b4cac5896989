#include "lowering/ptx/printf.hpp"

#include "image/ptx_abi.hpp"
#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/transforms/libraries.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>

namespace falx::lowering::ptx {
namespace {

constexpr const char* adapter = "__falx_ptx_print";

/// vprintf takes its values as the members of a structure.
llvm::Value* print(llvm::CallInst& call) {
  builder out(&call);
  const llvm::SmallVector<llvm::Value*> values(llvm::drop_begin(call.args()));
  llvm::Value* packed = llvm::ConstantPointerNull::get(out.getPtrTy());
  if (!values.empty()) {
    auto* type =
        llvm::StructType::get(call.getContext(), llvm::map_to_vector(values, std::mem_fn(&llvm::Value::getType)));
    llvm::BasicBlock& start = call.getFunction()->getEntryBlock();
    llvm::AllocaInst* memory = builder(&start, start.begin()).CreateAlloca(type);
    memory->setAlignment(llvm::Align(8));
    packed = memory;
    for (const auto [index, value] : llvm::enumerate(values))
      out.CreateStore(value, out.CreateStructGEP(type, packed, index));
  }
  llvm::StringRef format;
  const bool as_it_is =
      llvm::getConstantStringInfo(call.getArgOperand(0), format) && image::ptx_takes_format(format.str().c_str());
  const auto vprintf = call.getModule()->getOrInsertFunction(as_it_is ? "vprintf" : adapter, out.getInt32Ty(),
                                                             out.getPtrTy(), out.getPtrTy());
  return out.CreateCall(vprintf, {call.getArgOperand(0), packed});
}

/// The driver's function takes what the C library's does, and then the size of a character.
llvm::Value* fail_assertion(llvm::CallInst& call) {
  builder out(&call);
  llvm::SmallVector<llvm::Value*> values(call.args());
  values.push_back(out.getInt64(1));
  auto* type =
      llvm::FunctionType::get(out.getVoidTy(), llvm::map_to_vector(values, std::mem_fn(&llvm::Value::getType)), false);
  return out.CreateCall(call.getModule()->getOrInsertFunction("__assertfail", type), values);
}

} // namespace

void lower_printf(llvm::Module& module, const options& settings) {
  for (llvm::Function& function : module)
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
      const llvm::StringRef name = call->getCalledOperand()->getName();
      if (name == "printf")
        replace(*call, print(*call));
      else if (name == "__assert_fail")
        replace(*call, fail_assertion(*call));
    }
  if (module.getFunction(adapter) != nullptr) link_library(module, open_library(module, settings, "ptx-builtins.bc"));
}

} // namespace falx::lowering::ptx

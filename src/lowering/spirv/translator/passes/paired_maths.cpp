#include "lowering/spirv/translator/passes/paired_maths.hpp"

#include "lowering/spirv/translator/common/builtin_calls.hpp"
#include "lowering/spirv/translator/common/maths_names.hpp"

namespace falx::lowering::spirv {
namespace {

/// OpenCL writes the second result through a pointer. The original call either has such a pointer too, as in C, or is
/// an intrinsic that returns a pair.
llvm::Value* call_for_two(builder& out, llvm::CallInst& call, llvm::StringRef name) {
  llvm::SmallVector<llvm::Value*> operands(call.args());
  llvm::Value* destination = call.getType()->isStructTy() ? nullptr : operands.pop_back_val();
  llvm::Type* type = operands[0]->getType();
  llvm::Type* second_type = name == "frexp" || name == "remquo" ? out.getInt32Ty() : type;
  llvm::BasicBlock& start = call.getFunction()->getEntryBlock();
  operands.push_back(builder(&start, start.begin()).CreateAlloca(second_type));
  llvm::Value* first = call_builtin(out, "__spirv_ocl_" + name, type, operands, effect::memory, second_type);
  llvm::Value* second = out.CreateLoad(second_type, operands.back());
  if (destination == nullptr)
    return out.CreateInsertValue(out.CreateInsertValue(llvm::PoisonValue::get(call.getType()), first, 0), second, 1);
  out.CreateStore(second, destination);
  return first;
}

} // namespace

void lower_paired_maths(llvm::Function& function) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    const llvm::StringRef name = opencl_name(*call->getCalledFunction());
    if (!llvm::is_contained({"frexp", "modf", "remquo", "sincos"}, name)) continue;
    builder out(call);
    replace(*call, call_for_two(out, *call, name));
  }
}

} // namespace falx::lowering::spirv

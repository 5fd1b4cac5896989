#include "lowering/spirv/translator/common/builtin_calls.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace falx::lowering::spirv {
namespace {

constexpr const char* name_key = "falx.builtin";
constexpr const char* pointee_key = "falx.pointee";

/// The type as the Itanium ABI mangles it.
std::string code_of(const llvm::Type& type) {
  if (type.isHalfTy()) return "Dh";
  if (type.isFloatTy()) return "f";
  if (type.isDoubleTy()) return "d";
  if (type.isPointerTy()) return "P";
  for (const auto [bits, code] : {std::pair{1, "b"}, {8, "c"}, {16, "s"}, {32, "i"}, {64, "l"}})
    if (type.isIntegerTy(bits)) return code;
  throw refusal("it computes with the type " + text_of(type));
}

/// LLVM 21's back end knows these variables only by OpenCL C's names. It would leave the others as imported functions.
llvm::StringRef name_for_back_end(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Case("__spirv_BuiltInLocalInvocationId", "get_local_id")
      .Case("__spirv_BuiltInWorkgroupSize", "get_local_size")
      .Case("__spirv_BuiltInWorkgroupId", "get_group_id")
      .Case("__spirv_BuiltInNumWorkgroups", "get_num_groups")
      .Case("__spirv_BuiltInSubgroupLocalInvocationId", "get_sub_group_local_id")
      .Case("__spirv_BuiltInSubgroupMaxSize", "get_max_sub_group_size")
      .Case("__spirv_BuiltInSubgroupId", "get_sub_group_id")
      .Default(name);
}

} // namespace

llvm::CallInst* call_builtin(builder& out, const llvm::Twine& name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> operands, effect kind, llvm::Type* pointee) {
  llvm::SmallVector<llvm::Type*> types;
  std::string unique = name.str() + '.' + text_of(*result);
  for (const llvm::Value* operand : operands) unique += '.' + text_of(*types.emplace_back(operand->getType()));
  llvm::Module& module = *out.GetInsertBlock()->getModule();
  auto* function = llvm::cast<llvm::Function>(
      module.getOrInsertFunction(unique, llvm::FunctionType::get(result, types, false)).getCallee());
  function->addFnAttr(name_key, name.str());
  if (pointee != nullptr) function->addFnAttr(pointee_key, code_of(*pointee));
  function->setDoesNotThrow();
  function->setWillReturn();
  if (kind == effect::none) function->setDoesNotAccessMemory();
  if (kind == effect::convergent) function->setConvergent();
  return out.CreateCall(function, operands);
}

llvm::StringRef builtin_name(const llvm::Function& function) {
  return function.getFnAttribute(name_key).getValueAsString();
}

llvm::Function* declare_mangled(llvm::Module& module, const llvm::Function& builtin, llvm::FunctionType* type) {
  const llvm::StringRef name = name_for_back_end(builtin_name(builtin));
  std::string mangled = "_Z" + std::to_string(name.size()) + name.str() + (type->getNumParams() == 0 ? "v" : "");
  for (const llvm::Type* operand : type->params()) {
    mangled += code_of(*operand);
    if (!operand->isPointerTy()) continue;
    if (const unsigned space = operand->getPointerAddressSpace(); space != private_space)
      mangled += "U3AS" + std::to_string(space);
    mangled += builtin.getFnAttribute(pointee_key).getValueAsString();
  }
  auto* function = llvm::cast<llvm::Function>(module.getOrInsertFunction(mangled, type).getCallee());
  function->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return function;
}

llvm::Value* read_variable(builder& out, const char* name, unsigned axis) {
  return call_builtin(out, llvm::Twine("__spirv_BuiltIn") + name, out.getInt64Ty(), {out.getInt32(axis)});
}

llvm::Value* call_barrier(builder& out, execution_scope scope) {
  constexpr unsigned orders_all_memory = 0x310;
  return call_builtin(out, "__spirv_ControlBarrier", out.getVoidTy(),
                      {out.getInt32(scope), out.getInt32(scope), out.getInt32(orders_all_memory)}, effect::convergent);
}

llvm::Value* read_switch(builder& out, image::spirv_switch which) {
  // A function has only one call for each constant, because each call would declare it again.
  llvm::Function& function = *out.GetInsertBlock()->getParent();
  llvm::Value* const id = out.getInt32(static_cast<unsigned>(which));
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function))
    if (builtin_name(*call->getCalledFunction()) == "__spirv_SpecConstant" && call->getArgOperand(0) == id) {
      if (call != &function.getEntryBlock().front()) call->moveBefore(function.getEntryBlock().begin());
      return out.CreateIsNotNull(call);
    }
  builder start(&function.getEntryBlock(), function.getEntryBlock().begin());
  return out.CreateIsNotNull(call_builtin(start, "__spirv_SpecConstant", out.getInt32Ty(), {id, out.getInt32(0)}));
}

llvm::BasicBlock* split_off_body(llvm::BasicBlock& start) {
  const auto stays = [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    return llvm::isa<llvm::AllocaInst>(instruction) ||
           (call != nullptr && builtin_name(*call->getCalledFunction()) == "__spirv_SpecConstant");
  };
  const auto body = llvm::find_if_not(start, stays);
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::make_range(body, start.end())))
    if (stays(instruction)) instruction.moveBefore(body);
  return start.splitBasicBlock(body);
}

} // namespace falx::lowering::spirv

#include "lowering/amdgcn/address_spaces.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::amdgcn {
namespace {

/// The callee may write to its copy, so neither it nor its callers can keep what they promise about memory.
void drop_memory_conventions(auto& function_or_call, unsigned parameters) {
  for (unsigned index = 0; index < parameters; ++index) {
    if (function_or_call.getAttributes().hasParamAttr(index, llvm::Attribute::ByVal))
      function_or_call.removeFnAttr(llvm::Attribute::Memory);
    function_or_call.removeParamAttr(index, llvm::Attribute::ByVal);
    function_or_call.removeParamAttr(index, llvm::Attribute::StructRet);
  }
}

void copy_arguments(llvm::CallInst& call) {
  const llvm::DataLayout& layout = call.getDataLayout();
  for (llvm::Use& argument : call.args()) {
    llvm::Type* type = call.getParamByValType(argument.getOperandNo());
    if (type == nullptr) continue;
    llvm::AllocaInst* copy = at_start_of(*call.getFunction()).CreateAlloca(type);
    copy->setAlignment(std::max(copy->getAlign(), call.getParamAlign(argument.getOperandNo()).valueOrOne()));
    builder(&call).CreateMemCpy(copy, copy->getAlign(), argument, llvm::Align(), layout.getTypeAllocSize(type));
    argument = copy;
    call.setTailCall(false);
  }
  drop_memory_conventions(call, call.arg_size());
}

void make_private(llvm::AllocaInst& generic) {
  builder out(&generic);
  llvm::AllocaInst* variable =
      out.CreateAlloca(generic.getAllocatedType(), private_address_space, generic.getArraySize(), generic.getName());
  variable->setAlignment(generic.getAlign());
  // These markers must name the variable itself.
  for (llvm::User* user : llvm::make_early_inc_range(generic.users())) {
    auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user);
    if (marker == nullptr) continue;
    builder here(marker);
    replace(*marker, marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start ? here.CreateLifetimeStart(variable)
                                                                                 : here.CreateLifetimeEnd(variable));
  }
  replace(generic, at_start_of(*generic.getFunction()).CreateAddrSpaceCast(variable, generic.getType()));
}

void make_constant(llvm::GlobalVariable& generic) {
  auto* variable = new llvm::GlobalVariable(*generic.getParent(), generic.getValueType(), true,
                                            llvm::GlobalValue::PrivateLinkage, generic.getInitializer(), "", &generic,
                                            llvm::GlobalValue::NotThreadLocal, constant_address_space);
  variable->takeName(&generic);
  variable->setAlignment(generic.getAlign());
  variable->setUnnamedAddr(generic.getUnnamedAddr());
  generic.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(variable, generic.getType()));
  generic.eraseFromParent();
}

} // namespace

void assign_address_spaces(llvm::Module& module, const llvm::DataLayout& layout) {
  for (llvm::Function& function : module) {
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) copy_arguments(*call);
    for (llvm::AllocaInst* variable : instructions_of<llvm::AllocaInst>(function))
      if (variable->getAddressSpace() != private_address_space) make_private(*variable);
  }
  for (llvm::Function& function : module) drop_memory_conventions(function, function.arg_size());
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals()))
    if (variable.getAddressSpace() == 0 && variable.hasInitializer()) make_constant(variable);
  module.setTargetTriple(llvm::Triple(triple));
  module.setDataLayout(layout);
}

} // namespace falx::lowering::amdgcn

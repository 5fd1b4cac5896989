#include "lowering/amdgcn/host_layouts.hpp"

#include <llvm/Analysis/Utils/Local.h>

namespace falx::lowering::amdgcn {
namespace {

bool differs(llvm::Type* type, const llvm::DataLayout& host, const llvm::DataLayout& device) {
  return host.getTypeAllocSize(type) != device.getTypeAllocSize(type) ||
         host.getABITypeAlign(type) != device.getABITypeAlign(type) ||
         llvm::any_of(type->subtypes(), [&](llvm::Type* part) { return differs(part, host, device); });
}

} // namespace

void spell_out_host_layouts(llvm::Module& module, const llvm::DataLayout& device) {
  const llvm::DataLayout& host = module.getDataLayout();
  for (llvm::Function& function : module) {
    for (llvm::AllocaInst* variable : instructions_of<llvm::AllocaInst>(function))
      if (llvm::Type* type = variable->getAllocatedType(); differs(type, host, device))
        variable->setAllocatedType(
            llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), host.getTypeAllocSize(type)));
    for (llvm::GetElementPtrInst* step : instructions_of<llvm::GetElementPtrInst>(function)) {
      if (!differs(step->getSourceElementType(), host, device)) continue;
      builder out(step);
      llvm::Value* offset = llvm::emitGEPOffset(&out, host, step);
      replace(*step, out.CreatePtrAdd(step->getPointerOperand(), offset, "", step->getNoWrapFlags()));
    }
  }
}

} // namespace falx::lowering::amdgcn

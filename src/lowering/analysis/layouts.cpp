#include "lowering/analysis/layouts.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/TypeFinder.h>

namespace falx::lowering {

bool lays_out_differently(const llvm::Module& module, const llvm::DataLayout& device) {
  llvm::TypeFinder structures;
  structures.run(module, /*onlyNamed=*/false);
  return llvm::any_of(structures, [&](llvm::StructType* type) {
    if (!type->isSized()) return false;
    const llvm::StructLayout* here = module.getDataLayout().getStructLayout(type);
    const llvm::StructLayout* there = device.getStructLayout(type);
    return here->getSizeInBytes() != there->getSizeInBytes() || here->getMemberOffsets() != there->getMemberOffsets();
  });
}

bool steps_differently(const llvm::Instruction& one, const llvm::DataLayout& device) {
  const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&one);
  llvm::Type* element = step != nullptr ? step->getSourceElementType() : nullptr;
  return element != nullptr && !element->isStructTy() &&
         one.getDataLayout().getTypeAllocSize(element) != device.getTypeAllocSize(element);
}

} // namespace falx::lowering

#include "lowering/ptx/odd_variables.hpp"

#include <llvm/IR/Constants.h>

namespace falx::lowering::ptx {

void widen_odd_variables(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    llvm::Type* type = variable.getValueType();
    if (!type->isIntegerTy() || !variable.hasInitializer() ||
        llvm::is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth()))
      continue;
    llvm::SmallVector<std::uint8_t> bytes(module.getDataLayout().getTypeAllocSize(type));
    const auto* value = llvm::dyn_cast<llvm::ConstantInt>(variable.getInitializer());
    if (value == nullptr && !llvm::isa<llvm::UndefValue>(variable.getInitializer())) continue;
    if (value != nullptr) llvm::StoreIntToMemory(value->getValue().zext(8 * bytes.size()), bytes.data(), bytes.size());
    llvm::Constant* array = llvm::ConstantDataArray::get(module.getContext(), bytes);
    variable.setAlignment(module.getDataLayout().getPreferredAlign(&variable));
    variable.replaceInitializer(value != nullptr ? array : llvm::UndefValue::get(array->getType()));
  }
}

} // namespace falx::lowering::ptx

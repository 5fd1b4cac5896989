#include "lowering/neutral/local_memory.hpp"

#include "lowering/target.hpp"

#include <llvm/IR/Constants.h>

namespace falx::lowering::neutral {

llvm::Constant* add_local_memory(llvm::Module& module, std::uint64_t bytes, std::uint64_t alignment, bool dynamic) {
  llvm::LLVMContext& context = module.getContext();
  llvm::GlobalVariable* memory = dynamic ? module.getNamedGlobal(dynamic_local_memory) : nullptr;
  if (memory == nullptr) {
    auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(context), bytes);
    memory = new llvm::GlobalVariable(
        module, type, false, dynamic ? llvm::GlobalValue::ExternalLinkage : llvm::GlobalValue::InternalLinkage,
        dynamic ? nullptr : llvm::UndefValue::get(type), dynamic ? dynamic_local_memory : "falx.local_memory", nullptr,
        llvm::GlobalValue::NotThreadLocal, local_address_space);
    memory->setAlignment(llvm::Align(alignment));
  }
  return llvm::ConstantExpr::getAddrSpaceCast(memory, llvm::PointerType::getUnqual(context));
}

} // namespace falx::lowering::neutral

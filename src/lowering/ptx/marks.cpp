#include "lowering/ptx/marks.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>

namespace falx::lowering::ptx {

void insert_text(llvm::Instruction& before, const std::string& text) {
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(before.getContext()), false);
  llvm::CallInst::Create(llvm::InlineAsm::get(type, text, "~{memory}", true), "", before.getIterator());
}

} // namespace falx::lowering::ptx

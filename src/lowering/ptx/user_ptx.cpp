#include "lowering/ptx/user_ptx.hpp"

#include "lowering/ptx/common.hpp"
#include "lowering/ptx/marks.hpp"
#include "lowering/target.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

namespace falx::lowering::ptx {
namespace {

/// The names of the module's metadata, by `user_ptx`.
constexpr const char* notes[] = {"falx.user.anything", "falx.user.effects", "falx.user.assembly", "falx.user.shuffles"};

void note(llvm::Module& module, user_ptx kind) {
  module.getOrInsertNamedMetadata(notes[static_cast<unsigned>(user_ptx::anything)]);
  module.getOrInsertNamedMetadata(notes[static_cast<unsigned>(kind)]);
}

void delimit(llvm::CallInst& call, const llvm::InlineAsm& assembly) {
  const std::string text = user_text_start + assembly.getAsmString().str() + user_text_end;
  call.setCalledOperand(llvm::InlineAsm::get(assembly.getFunctionType(), text, assembly.getConstraintString(),
                                             assembly.hasSideEffects(), assembly.isAlignStack(),
                                             assembly.getDialect()));
}

void inspect(llvm::CallInst& call) {
  llvm::Module& module = *call.getModule();
  if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand())) {
    note(module, user_ptx::assembly);
    note(module, user_ptx::effects);
    delimit(call, *assembly);
  } else if (const llvm::Function* callee = call.getCalledFunction();
             callee != nullptr && callee->isTargetIntrinsic()) {
    note(module, callee->doesNotAccessMemory() && !callee->isConvergent() && !call.mayHaveSideEffects()
                     ? user_ptx::anything
                     : user_ptx::effects);
    if (call.getIntrinsicID() == llvm::Intrinsic::nvvm_shfl_sync_idx_i32) note(module, user_ptx::indexed_shuffles);
  }
}

bool is_target_pointer(const llvm::Value* value) {
  const llvm::Type* type = value->getType();
  return type->isPtrOrPtrVectorTy() && !llvm::is_contained({0U, local_address_space}, type->getPointerAddressSpace());
}

/// Clang spells `__nvvm_ldg` as an invariant load of global memory.
bool is_ldg(const llvm::Instruction& instruction) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  return load != nullptr && load->getPointerAddressSpace() == global_address_space &&
         load->hasMetadata(llvm::LLVMContext::MD_invariant_load);
}

} // namespace

void mark_user_ptx(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) inspect(*call);
      if (llvm::any_of(instruction.operand_values(), is_target_pointer))
        note(module, is_ldg(instruction) ? user_ptx::effects : user_ptx::anything);
    }
}

bool uses(const llvm::Module& module, user_ptx kind) {
  return module.getNamedMetadata(notes[static_cast<unsigned>(kind)]) != nullptr;
}

} // namespace falx::lowering::ptx

// LLVM 22 makes every read-modify-write that the GPU has an instruction for relaxed, with the device's scope.

#include "lowering/builtins.hpp"
#include "lowering/ptx/steps.hpp"

#include <llvm/IR/InlineAsm.h>

namespace falx::lowering::ptx {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

/// The instruction's name and the letter of its type; null where LLVM makes a loop, which keeps its scope.
const char* instruction_for(const AtomicRMWInst& change) {
  if (change.getDataLayout().getTypeSizeInBits(change.getType()) < 32 || change.getType()->isVectorTy()) return nullptr;
  switch (change.getOperation()) {
  case AtomicRMWInst::Xchg: return "exch.b";
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub: return "add.u";
  case AtomicRMWInst::And: return "and.b";
  case AtomicRMWInst::Or: return "or.b";
  case AtomicRMWInst::Xor: return "xor.b";
  case AtomicRMWInst::Max: return "max.s";
  case AtomicRMWInst::Min: return "min.s";
  case AtomicRMWInst::UMax: return "max.u";
  case AtomicRMWInst::UMin: return "min.u";
  case AtomicRMWInst::FAdd: return "add.f";
  default: return nullptr;
  }
}

void widen_to_system(AtomicRMWInst& change, const char* instruction) {
  builder out(&change);
  const std::uint64_t bits = change.getDataLayout().getTypeSizeInBits(change.getType());
  const bool global = change.getPointerAddressSpace() == global_address_space;
  llvm::Value* operand = out.CreateBitOrPointerCast(change.getValOperand(), out.getIntNTy(bits));
  if (change.getOperation() == AtomicRMWInst::Sub) operand = out.CreateNeg(operand);
  auto* type =
      llvm::FunctionType::get(operand->getType(), {change.getPointerOperand()->getType(), operand->getType()}, false);
  const std::string text =
      std::string(global ? "atom.sys.global." : "atom.sys.") + instruction + std::to_string(bits) + " $0, [$1], $2;";
  auto* assembly = llvm::InlineAsm::get(type, text, bits == 32 ? "=r,l,r,~{memory}" : "=l,l,l,~{memory}", true);
  replace(change, out.CreateBitOrPointerCast(out.CreateCall(assembly, {change.getPointerOperand(), operand}),
                                             change.getType()));
}

void lower(AtomicRMWInst& change) {
  const AtomicOrdering order = change.getOrdering();
  const llvm::SyncScope::ID scope = change.getSyncScopeID();
  if (llvm::isReleaseOrStronger(order))
    builder(&change).CreateFence(order == AtomicOrdering::SequentiallyConsistent ? order : AtomicOrdering::Release,
                                 scope);
  if (llvm::isAcquireOrStronger(order)) builder(change.getNextNode()).CreateFence(AtomicOrdering::Acquire, scope);
  change.setOrdering(AtomicOrdering::Monotonic);

  const char* instruction = instruction_for(change);
  // Programs that ask for the strongest order often share the memory with the host, whatever scope they name.
  const bool with_host = scope == llvm::SyncScope::System || (order == AtomicOrdering::SequentiallyConsistent &&
                                                              change.getContext().getSyncScopeName(scope) == "device");
  if (instruction != nullptr && with_host && change.getPointerAddressSpace() <= global_address_space)
    widen_to_system(change, instruction);
}

} // namespace

void lower_atomics(llvm::Function& function) {
  llvm::LLVMContext& context = function.getContext();
  for (llvm::Instruction* instruction : instructions_of<llvm::Instruction>(function)) {
    if (!instruction->isAtomic()) continue;
    const llvm::SyncScope::ID scope = *llvm::getAtomicSyncScopeID(instruction);
    if (scope == llvm::SyncScope::SingleThread && llvm::isa<llvm::FenceInst>(instruction)) {
      if (const llvm::MDNode* pause = instruction->getMetadata(pause_mark))
        if (auto* time = llvm::mdconst::extract<llvm::ConstantInt>(pause->getOperand(0)); !time->isZero())
          builder(instruction).CreateIntrinsic(llvm::Intrinsic::nvvm_nanosleep, {time});
      instruction->eraseFromParent();
      continue;
    }
    if (scope != llvm::SyncScope::System && context.getSyncScopeName(scope) != "device")
      llvm::setAtomicSyncScopeID(instruction, context.getOrInsertSyncScopeID("block"));
    if (auto* change = llvm::dyn_cast<AtomicRMWInst>(instruction)) {
      if (change->getOperation() == AtomicRMWInst::FSub) {
        change->setOperand(1, builder(change).CreateFNeg(change->getValOperand()));
        change->setOperation(AtomicRMWInst::FAdd);
      }
      lower(*change);
    }
  }
}

} // namespace falx::lowering::ptx

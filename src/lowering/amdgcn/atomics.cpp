#include "lowering/amdgcn/atomics.hpp"

#include "lowering/builtins.hpp"

namespace falx::lowering::amdgcn {
namespace {

/// `s_sleep` counts in units of 64 clock cycles, and takes 7 bits.
constexpr std::uint64_t nanoseconds_per_sleep = 32;
constexpr std::uint64_t longest_sleep = 127;

void add_sleep(llvm::Instruction& fence, const llvm::MDNode& pause) {
  const std::uint64_t time = llvm::mdconst::extract<llvm::ConstantInt>(pause.getOperand(0))->getZExtValue();
  if (time == 0) return;
  builder out(&fence);
  out.CreateIntrinsic(llvm::Intrinsic::amdgcn_s_sleep,
                      {out.getInt32(std::min(llvm::divideCeil(time, nanoseconds_per_sleep), longest_sleep))});
}

} // namespace

void lower_atomics(llvm::Function& function) {
  llvm::LLVMContext& context = function.getContext();
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!instruction.isAtomic()) continue;
    if (const llvm::MDNode* pause = instruction.getMetadata(pause_mark)) add_sleep(instruction, *pause);
    for (const auto& [neutral, own] : {std::pair{"subgroup", "wavefront"}, {"device", "agent"}})
      if (llvm::getAtomicSyncScopeID(&instruction) == context.getOrInsertSyncScopeID(neutral))
        llvm::setAtomicSyncScopeID(&instruction, context.getOrInsertSyncScopeID(own));
  }
}

void keep_real_atomics_apart(llvm::Function& function) {
  for (llvm::AtomicRMWInst* change : instructions_of<llvm::AtomicRMWInst>(function)) {
    if (!change->isFloatingPointOperation() || change->getPointerAddressSpace() == private_address_space) continue;
    builder out(change);
    change->setOperand(llvm::AtomicRMWInst::getPointerOperandIndex(), make_opaque(out, change->getPointerOperand()));
  }
}

} // namespace falx::lowering::amdgcn

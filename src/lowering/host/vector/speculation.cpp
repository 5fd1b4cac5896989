#include "lowering/host/vector/speculation.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::host {
namespace {

constexpr unsigned most_instructions = 12;

bool is_cheap_and_harmless(const Instruction& each, const shapes& known) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&each);
  return llvm::isSafeToSpeculativelyExecute(&each) && !each.isIntDivRem() && each.getOpcode() != Instruction::FRem &&
         !each.getType()->isVectorTy() && (!each.mayReadFromMemory() || known.of(&each).uniform()) &&
         !each.hasMetadata(llvm::LLVMContext::MD_dereferenceable) &&
         (call == nullptr || llvm::isa<llvm::MinMaxIntrinsic>(call) ||
          call->getIntrinsicID() == llvm::Intrinsic::fmuladd);
}

/// The first load that becomes one masked gather, or null.
const Instruction* lookup_in(const BasicBlock& block, const shapes& known) {
  for (const Instruction& each : block)
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&each);
        load != nullptr && load->isSimple() && (load->getType()->isIntegerTy(32) || load->getType()->isFloatTy()) &&
        !known.of(load->getPointerOperand()).linear)
      return load;
  return nullptr;
}

} // namespace

bool may_run_empty(const BasicBlock& block, const shapes& known) {
  // A branch on a gathered value is often mispredicted and resolves late, so one more gather costs less than it does.
  const BasicBlock* before = block.getSinglePredecessor();
  const Instruction* lookup = before != nullptr && lookup_in(*before, known) ? lookup_in(block, known) : nullptr;
  unsigned count = 0;
  for (const Instruction& each : llvm::make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator()))
    if (&each != lookup && (++count > most_instructions || !is_cheap_and_harmless(each, known))) return false;
  return true;
}

} // namespace falx::lowering::host

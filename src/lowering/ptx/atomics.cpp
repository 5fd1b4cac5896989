#include "lowering/ptx/atomics.hpp"

#include "lowering/analysis/accesses.hpp"
#include "lowering/builtins.hpp"
#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/transforms/private_atomics.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::lowering::ptx {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

/// The bits of 2^-101. Flushing cannot change a sum with a float at least so large: a subnormal number is less than
/// half of the gap to either neighbour, and a number that nearly cancels it leaves zero or a multiple of 2^-125.
constexpr std::uint32_t smallest_safe_addend = (127 - 101) << 23;

/// Returns the PTX instruction's name and the letter of its type, or null if the operation needs a loop.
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

/// Does the operation before `end` by compare-and-swap, which keeps its scope, and returns the old value.
///
/// In PTX a swap that fails writes back what it read, so the loop also ends where the operation would leave that as it
/// is. A relaxed operation orders nothing, so there the first load may end it. Adding a zero thus never contends.
llvm::Value* swap_in_loop(AtomicRMWInst& change, llvm::Instruction& end, bool relaxed) {
  llvm::BasicBlock* before = end.getParent();
  llvm::BasicBlock* after = before->splitBasicBlock(&end);
  auto* loop = llvm::BasicBlock::Create(change.getContext(), "", before->getParent(), after);
  before->getTerminator()->eraseFromParent();
  builder out(before);
  out.SetCurrentDebugLocation(change.getDebugLoc());
  llvm::Type* bits = out.getIntNTy(change.getDataLayout().getTypeSizeInBits(change.getType()));
  const auto value_of = [&](llvm::Value* word) { return out.CreateBitOrPointerCast(word, change.getType()); };
  const auto changed = [&](llvm::Value* word) {
    return out.CreateBitOrPointerCast(
        llvm::buildAtomicRMWValue(change.getOperation(), out, value_of(word), change.getValOperand()), bits);
  };
  llvm::LoadInst* first = out.CreateAlignedLoad(bits, change.getPointerOperand(), change.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic, change.getSyncScopeID());
  out.CreateCondBr(relaxed ? out.CreateICmpEQ(changed(first), first) : out.getFalse(), after, loop);

  out.SetInsertPoint(loop);
  llvm::PHINode* guess = out.CreatePHI(bits, 2);
  llvm::Value* seen = out.CreateExtractValue(
      out.CreateAtomicCmpXchg(change.getPointerOperand(), guess, changed(guess), change.getAlign(),
                              AtomicOrdering::Monotonic, AtomicOrdering::Monotonic, change.getSyncScopeID()),
      0);
  llvm::Value* swapped = out.CreateICmpEQ(seen, guess);
  out.CreateCondBr(out.CreateOr(swapped, out.CreateICmpEQ(changed(seen), seen)), after, loop);

  out.SetInsertPoint(&end);
  llvm::PHINode* old = out.CreatePHI(bits, 2);
  for (llvm::PHINode* phi : {guess, old}) {
    phi->addIncoming(first, before);
    phi->addIncoming(seen, loop);
  }
  return value_of(old);
}

/// `atom.add.f32` flushes subnormal numbers in global memory, so the addends for which that could matter take a loop.
void keep_subnormals(AtomicRMWInst& sum, bool relaxed) {
  builder out(&sum);
  llvm::Value* magnitude = out.CreateAnd(out.CreateBitCast(sum.getValOperand(), out.getInt32Ty()), INT32_MAX);
  llvm::Value* tiny = out.CreateICmpULT(magnitude, out.getInt32(smallest_safe_addend));
  if (tiny == out.getFalse()) return;
  llvm::Instruction* rare = nullptr;
  llvm::Instruction* usual = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(out.CreateFreeze(tiny), sum.getIterator(), &rare, &usual,
                                      llvm::MDBuilder(sum.getContext()).createUnlikelyBranchWeights());
  llvm::PHINode* old = builder(&sum).CreatePHI(sum.getType(), 2);
  sum.replaceAllUsesWith(old);
  sum.moveBefore(usual->getIterator());
  llvm::Value* swapped_out = swap_in_loop(sum, *rare, relaxed);
  old->addIncoming(swapped_out, rare->getParent());
  old->addIncoming(&sum, usual->getParent());
}

void lower_change(AtomicRMWInst& change, const options& settings) {
  if (change.getOperation() == AtomicRMWInst::FSub) {
    change.setOperand(1, builder(&change).CreateFNeg(change.getValOperand()));
    change.setOperation(AtomicRMWInst::FAdd);
  }
  const AtomicOrdering order = change.getOrdering();
  const llvm::SyncScope::ID scope = change.getSyncScopeID();
  if (llvm::isReleaseOrStronger(order))
    builder(&change).CreateFence(order == AtomicOrdering::SequentiallyConsistent ? order : AtomicOrdering::Release,
                                 scope);
  if (llvm::isAcquireOrStronger(order)) builder(change.getNextNode()).CreateFence(AtomicOrdering::Acquire, scope);
  change.setOrdering(AtomicOrdering::Monotonic);

  if (is_on_chip(change.getPointerOperand())) return;
  const bool relaxed = order == AtomicOrdering::Monotonic;
  if (change.getOperation() == AtomicRMWInst::FAdd && change.getType()->isFloatTy() && !settings.fast_math)
    keep_subnormals(change, relaxed);
  // The back end's own loop would swap every time, though few threads change a minimum or a maximum.
  const bool selects = change.getOperation() == AtomicRMWInst::FMin || change.getOperation() == AtomicRMWInst::FMax;
  if (scope != llvm::SyncScope::System && !selects) return;
  if (const char* instruction = instruction_for(change))
    widen_to_system(change, instruction);
  else
    replace(change, swap_in_loop(change, change, relaxed));
}

AtomicOrdering order_of(const llvm::Instruction& access) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&access)) return load->getOrdering();
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) return store->getOrdering();
  if (const auto* change = llvm::dyn_cast<AtomicRMWInst>(&access)) return change->getOrdering();
  return llvm::cast<llvm::AtomicCmpXchgInst>(access).getMergedOrdering();
}

/// Returns the scope for the back end. A sequentially consistent access gets the system's in place of the device's,
/// because programs that ask for that order often share the memory with the host.
llvm::SyncScope::ID scope_for(llvm::Instruction& atomic) {
  llvm::LLVMContext& context = atomic.getContext();
  const llvm::SyncScope::ID scope = *llvm::getAtomicSyncScopeID(&atomic);
  if (scope == llvm::SyncScope::System) return scope;
  if (context.getSyncScopeName(scope) != "device") return context.getOrInsertSyncScopeID("block");
  const llvm::Value* address = address_of(atomic);
  return address != nullptr && !is_on_chip(address) && order_of(atomic) == AtomicOrdering::SequentiallyConsistent
             ? llvm::SyncScope::ID{llvm::SyncScope::System}
             : scope;
}

bool is_private(const llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> origins;
  llvm::getUnderlyingObjects(address, origins, nullptr, 0);
  return llvm::all_of(origins, llvm::IsaPred<llvm::AllocaInst>);
}

/// Removes a single-thread fence, which only had to restrain the optimiser. One that stands for a pause becomes a
/// sleep.
void remove_thread_fence(llvm::FenceInst& fence) {
  if (const llvm::MDNode* pause = fence.getMetadata(pause_mark))
    if (auto* time = llvm::mdconst::extract<llvm::ConstantInt>(pause->getOperand(0)); !time->isZero())
      builder(&fence).CreateIntrinsic(llvm::Intrinsic::nvvm_nanosleep, {time});
  fence.eraseFromParent();
}

void lower(llvm::Instruction& atomic, const options& settings) {
  auto* fence = llvm::dyn_cast<llvm::FenceInst>(&atomic);
  if (fence != nullptr && fence->getSyncScopeID() == llvm::SyncScope::SingleThread) return remove_thread_fence(*fence);
  if (fence == nullptr && is_private(address_of(atomic))) return make_non_atomic(atomic);
  llvm::setAtomicSyncScopeID(&atomic, scope_for(atomic));
  if (auto* change = llvm::dyn_cast<AtomicRMWInst>(&atomic)) lower_change(*change, settings);
}

} // namespace

void lower_atomics(llvm::Module& module, const options& settings) {
  llvm::SmallVector<llvm::Instruction*> atomics;
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (instruction.isAtomic()) atomics.push_back(&instruction);
  for (llvm::Instruction* atomic : atomics) lower(*atomic, settings);
}

} // namespace falx::lowering::ptx

#include "lowering/amdgcn/remote_atomics.hpp"

#include "lowering/amdgcn/common.hpp"

#include <llvm/CodeGen/AtomicExpandUtils.h>
#include <llvm/MC/MCSubtargetInfo.h>

namespace falx::lowering::amdgcn {
namespace {

using llvm::AtomicRMWInst;
using llvm::Value;

bool needs_loop(const AtomicRMWInst& change, bool has_remote_atomics) {
  if (change.isFloatingPointOperation() ||
      llvm::is_contained({AtomicRMWInst::Add, AtomicRMWInst::Xchg}, change.getOperation()) ||
      llvm::is_contained({local_address_space, private_address_space}, change.getPointerAddressSpace()))
    return false;
  return !has_remote_atomics || change.getSyncScopeID() == llvm::SyncScope::System;
}

void swap(llvm::IRBuilderBase& out, Value* address, Value* expected, Value* wanted, llvm::Align alignment,
          llvm::AtomicOrdering order, llvm::SyncScope::ID scope, Value*& swapped, Value*& seen,
          llvm::Instruction* /*original*/) {
  Value* both = out.CreateAtomicCmpXchg(address, expected, wanted, alignment, order,
                                        llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order), scope);
  seen = out.CreateExtractValue(both, 0);
  swapped = out.CreateExtractValue(both, 1);
}

} // namespace

void expand_remote_atomics(llvm::Module& module, const llvm::TargetMachine& machine) {
  const bool has_remote_atomics =
      machine.getMCSubtargetInfo()->checkFeatures("+agent-scope-fine-grained-remote-memory-atomics");
  for (llvm::Function& function : module)
    for (AtomicRMWInst* change : instructions_of<AtomicRMWInst>(function))
      if (needs_loop(*change, has_remote_atomics)) llvm::expandAtomicRMWToCmpXchg(change, swap);
}

} // namespace falx::lowering::amdgcn

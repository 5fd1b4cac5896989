#include "lowering/analysis/global_writes.hpp"

#include "lowering/analysis/accesses.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace falx::lowering {
namespace {

bool is_in_cycle(llvm::BasicBlock& block) {
  llvm::SmallVector<llvm::BasicBlock*> next(llvm::successors(&block));
  return !next.empty() && llvm::isPotentiallyReachableFromMany(next, &block, nullptr);
}

/// Whether the alias scopes let any of the writes change what the load reads. The analysis looks at nothing else.
bool scopes_may_alias(const llvm::LoadInst& load, llvm::ArrayRef<llvm::AAMDNodes> writes) {
  const llvm::TargetLibraryInfoImpl functions(load.getModule()->getTargetTriple());
  const llvm::TargetLibraryInfo library(functions);
  llvm::AAResults analyses(library);
  llvm::SimpleAAQueryInfo query(analyses);
  const llvm::MemoryLocation read = llvm::MemoryLocation::get(&load);
  return llvm::any_of(writes, [&](const llvm::AAMDNodes& written) {
    const llvm::MemoryLocation same_place(read.Ptr, read.Size, written);
    return llvm::ScopedNoAliasAAResult().alias(read, same_place, query, nullptr) != llvm::AliasResult::NoAlias;
  });
}

} // namespace

global_writes::global_writes(llvm::Function& kernel, llvm::function_ref<bool(const llvm::CallInst&)> is_barrier) {
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (instruction.mayWriteToMemory() && (call == nullptr || !is_barrier(*call))) add(instruction);
  }
}

bool global_writes::may_change(const llvm::LoadInst& load) const {
  return m_unknown || (!m_known.empty() && (!m_scopes_hold || scopes_may_alias(load, m_known)));
}

void global_writes::add(llvm::Instruction& write) {
  if (llvm::isa<llvm::NoAliasScopeDeclInst>(write)) {
    if (is_in_cycle(*write.getParent())) m_scopes_hold = false;
  } else if (const auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(&write)) {
    add(write, copy->getDest());
  } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&write)) {
    if (!call->onlyAccessesInaccessibleMemory() && !call->isLifetimeStartOrEnd()) m_unknown = true;
  } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&write)) {
    add(write, store->getPointerOperand());
  } else if (const auto* change = llvm::dyn_cast<llvm::AtomicRMWInst>(&write);
             change != nullptr && change->getOrdering() == llvm::AtomicOrdering::Monotonic) {
    add(write, change->getPointerOperand());
  } else {
    m_unknown = true; // It may acquire what another kernel, or the host, has written.
  }
}

void global_writes::add(const llvm::Instruction& write, const llvm::Value* pointer) {
  if (!is_on_chip(pointer)) m_known.push_back(write.getAAMetadata());
}

} // namespace falx::lowering

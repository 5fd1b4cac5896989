#include "lowering/neutral/group_barriers.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::neutral {
namespace {

using llvm::Instruction;

/// A bit for each part of memory that threads share. Variables in local memory take the upper bits in turn.
using places = std::uint64_t;
constexpr places global_memory = 1;
constexpr places allocated_local_memory = 2;
constexpr unsigned first_variable_bit = 2;
constexpr places everywhere = ~places{0};

struct accesses {
  places reads = 0;
  places writes = 0;

  void add(const accesses& more) { reads |= more.reads, writes |= more.writes; }
  bool conflict_with(const accesses& other) const {
    return ((writes & (other.reads | other.writes)) | (reads & other.writes)) != 0;
  }
  bool operator==(const accesses&) const = default;
};

/// The leader's accesses are in order among themselves, so they are kept apart from those that any thread may make.
struct group_accesses {
  accesses by_leader;
  accesses by_any;

  void add(const group_accesses& more) { by_leader.add(more.by_leader), by_any.add(more.by_any); }
  bool conflict_with(const group_accesses& other) const {
    return by_any.conflict_with(other.by_any) || by_any.conflict_with(other.by_leader) ||
           by_leader.conflict_with(other.by_any);
  }
  bool operator==(const group_accesses&) const = default;
};

bool is_relaxed(const Instruction& access) {
  constexpr auto relaxed = llvm::AtomicOrdering::Monotonic;
  if (access.isVolatile()) return false;
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&access)) return !isStrongerThan(load->getOrdering(), relaxed);
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&access))
    return !isStrongerThan(store->getOrdering(), relaxed);
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access)) return update->getOrdering() == relaxed;
  if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access)) return swap->getMergedOrdering() == relaxed;
  return llvm::isa<llvm::MemIntrinsic>(access);
}

class access_finder {
public:
  accesses of(const Instruction& instruction) {
    if (!instruction.mayReadOrWriteMemory() || llvm::isAssumeLikeIntrinsic(&instruction) ||
        allocates_local_memory(instruction))
      return {};
    if (is_relaxed(instruction)) return of_access(instruction);
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || call->isVolatile() || !call->onlyAccessesArgMemory() ||
        !call->hasFnAttr(llvm::Attribute::NoSync))
      return {everywhere, everywhere};
    places touched = 0;
    for (const llvm::Value* argument : call->args())
      if (argument->getType()->isPtrOrPtrVectorTy()) touched |= places_of(argument);
    return {touched, call->onlyReadsMemory() ? 0 : touched};
  }

  accesses of(llvm::ArrayRef<llvm::BasicBlock*> blocks) {
    accesses all;
    for (const llvm::BasicBlock* block : blocks)
      for (const Instruction& instruction : *block) all.add(of(instruction));
    return all;
  }

private:
  accesses of_access(const Instruction& access) {
    if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&access))
      return {places_of(copy->getRawSource()), places_of(copy->getRawDest())};
    const places touched = places_of(access.getOperand(llvm::isa<llvm::StoreInst>(access) ? 1 : 0));
    // Atomic loads count as writes, so that a later one in any thread sees a value that is no older.
    return llvm::isa<llvm::LoadInst>(access) && !access.isAtomic() ? accesses{touched, 0} : accesses{0, touched};
  }

  places places_of(const llvm::Value* pointer) {
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(pointer);
        call != nullptr && call->getCalledOperand()->getName() == "__falx_scoped")
      pointer = call->getArgOperand(0);
    llvm::SmallVector<const llvm::Value*> objects;
    llvm::getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/32);
    places all = 0;
    for (const llvm::Value* object : objects) all |= place_of(object);
    return all;
  }

  places place_of(const llvm::Value* object) {
    if (llvm::isa<llvm::AllocaInst, llvm::Argument, llvm::UndefValue>(object)) return 0;
    if (allocates_local_memory(*object)) return allocated_local_memory;
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(object))
      return llvm::isa<llvm::Argument>(llvm::getUnderlyingObject(load->getPointerOperand())) ? global_memory
                                                                                             : everywhere;
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object);
    if (variable == nullptr) return everywhere;
    if (variable->getAddressSpace() != local_address_space) return variable->isConstant() ? 0 : global_memory;
    const unsigned number = m_variables.try_emplace(variable, m_variables.size()).first->second;
    return places{1} << (first_variable_bit + number % (64 - first_variable_bit));
  }

  llvm::DenseMap<const llvm::Value*, unsigned> m_variables;
};

/// A place before which a barrier may go, with the accesses that start there.
struct step {
  group_accesses made;
  bool needs_barrier = false;
};
using step_map = llvm::MapVector<Instruction*, step>;

step_map find_steps(llvm::Function& kernel, const item_scopes& scopes, const leader_regions& regions) {
  access_finder finder;
  step_map steps;
  llvm::DenseSet<const llvm::BasicBlock*> covered = scopes.blocks;
  for (const std::vector<llvm::BasicBlock*>& scope : scopes.each)
    steps[&*scope.front()->getFirstInsertionPt()].made.by_any = finder.of(scope);
  for (const leader_region& region : regions) {
    steps[region.gate->getTerminator()].made.by_leader = finder.of(region.blocks);
    covered.insert_range(region.blocks);
  }
  for (llvm::BasicBlock& block : kernel)
    for (Instruction& each : block)
      if (llvm::isa<llvm::LoadInst>(each) && !covered.contains(&block)) steps[&each].made.by_any = finder.of(each);
  return steps;
}

/// Takes the accesses since the last barrier through a block, and marks the steps that conflict with them.
group_accesses pass_through(llvm::BasicBlock& block, group_accesses pending, step_map& steps) {
  for (Instruction& each : block) {
    auto* const found = steps.find(&each);
    if (found == steps.end()) continue;
    step& here = found->second;
    here.needs_barrier |= here.made.conflict_with(pending);
    if (here.needs_barrier) pending = {};
    pending.add(here.made);
  }
  return pending;
}

/// What is pending at a block's start only grows, and no mark is ever taken back, so this ends.
void mark_conflicts(llvm::Function& kernel, step_map& steps) {
  const llvm::ReversePostOrderTraversal<llvm::Function*> blocks(&kernel);
  llvm::DenseMap<const llvm::BasicBlock*, group_accesses> at_start;
  for (bool changed = true; std::exchange(changed, false);)
    for (llvm::BasicBlock* block : blocks) {
      const group_accesses at_end = pass_through(*block, at_start[block], steps);
      for (const llvm::BasicBlock* next : llvm::successors(block)) {
        const group_accesses before = at_start[next];
        at_start[next].add(at_end);
        changed |= at_start[next] != before;
      }
    }
}

} // namespace

void add_group_barriers(llvm::Function& kernel, const item_scopes& scopes, const leader_regions& regions) {
  step_map steps = find_steps(kernel, scopes, regions);
  mark_conflicts(kernel, steps);
  llvm::LLVMContext& context = kernel.getContext();
  auto* barrier = llvm::cast<llvm::Function>(
      kernel.getParent()->getOrInsertFunction("__falx_barrier", llvm::Type::getVoidTy(context)).getCallee());
  for (const auto attribute :
       {llvm::Attribute::Convergent, llvm::Attribute::NoMerge, llvm::Attribute::NoUnwind, llvm::Attribute::WillReturn})
    barrier->addFnAttr(attribute);
  for (const auto& [place, here] : steps)
    if (here.needs_barrier) llvm::IRBuilder<>(place).CreateCall(barrier);
}

} // namespace falx::lowering::neutral

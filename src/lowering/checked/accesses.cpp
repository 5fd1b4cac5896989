#include "lowering/checked/accesses.hpp"

#include "lowering/checked/marks.hpp"
#include "lowering/checked/provenance.hpp"
#include "lowering/editing.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::lowering::checked {
namespace {

using builder = llvm::IRBuilder<>;
using image::checked_operation;
using image::checked_scope;

struct access {
  llvm::Instruction* instruction;
  llvm::Value* address;
  llvm::Value* bytes;
  checked_operation operation;
  /// The operand that holds the address. A marked read has none.
  std::optional<unsigned> operand{};
  std::uint8_t order = 0;
  provenance origin{};
};

std::uint8_t order_of(llvm::AtomicOrdering ordering) {
  return (llvm::isAcquireOrStronger(ordering) ? image::acquires : 0) |
         (llvm::isReleaseOrStronger(ordering) ? image::releases : 0);
}

checked_scope scope_of(const llvm::Instruction& instruction) {
  const auto id = llvm::getAtomicSyncScopeID(&instruction);
  return llvm::StringSwitch<checked_scope>(id ? instruction.getContext().getSyncScopeName(*id).value_or("") : "")
      .Case("singlethread", checked_scope::work_item)
      .Case("subgroup", checked_scope::sub_group)
      .Case("workgroup", checked_scope::work_group)
      .Case("device", checked_scope::device)
      .Default(checked_scope::system);
}

std::optional<access> access_of(llvm::Instruction& each) {
  using enum checked_operation;
  const auto typed = [&](unsigned operand, const llvm::Value* value, checked_operation operation, unsigned order) {
    llvm::Value* bytes = builder(&each).getInt64(each.getDataLayout().getTypeStoreSize(value->getType()));
    return access{&each, each.getOperand(operand), bytes, operation, operand, static_cast<std::uint8_t>(order)};
  };
  if (const auto marked = read_marked_by(each)) return access{&each, marked->address, marked->bytes, marked->operation};
  if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&each))
    return access{&each, block->getRawDest(), block->getLength(), write, 0};
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&each); load != nullptr && load->isAtomic())
    return typed(0, load, atomic_read, order_of(load->getOrdering()) & image::acquires);
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&each))
    return typed(1, store->getValueOperand(), store->isAtomic() ? atomic_write : write,
                 order_of(store->getOrdering()) & image::releases);
  if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&each))
    return typed(0, update, atomic_update, order_of(update->getOrdering()));
  if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&each))
    return typed(0, exchange->getNewValOperand(), atomic_update,
                 order_of(exchange->getSuccessOrdering()) |
                     (llvm::isAcquireOrStronger(exchange->getFailureOrdering()) ? image::acquires_on_failure : 0));
  return {};
}

class instrumenter {
public:
  instrumenter(const access& made, site_table& sites)
      : m_access(made), m_sites(sites), m_builder(made.instruction),
        m_address(m_builder.CreateAddrSpaceCast(made.address, m_builder.getPtrTy())),
        m_bytes(m_builder.CreateZExt(made.bytes, m_builder.getInt64Ty())) {}

  void run() && {
    const provenance& origin = m_access.origin;
    llvm::Value* const given = m_address;
    if (origin.first != nullptr &&
        !is_surely_within(origin, *m_access.address, *m_bytes, m_access.instruction->getDataLayout()))
      check_bounds();
    if (origin.is_in_range != nullptr) check_element();
    if (origin.is_shared) m_access.instruction->isAtomic() ? check_atomic() : check_plain();
    if (m_access.operand && m_address != given)
      m_access.instruction->setOperand(*m_access.operand,
                                       m_builder.CreateAddrSpaceCast(m_address, m_access.address->getType()));
  }

private:
  llvm::Constant* site() {
    if (m_site == nullptr)
      m_site = m_sites.add(*m_access.instruction, m_access.operation, scope_of(*m_access.instruction), m_access.order);
    return m_site;
  }

  /// If the condition holds, reports the access and takes the address that the checker returns.
  void report_if(llvm::Value* is_outside, llvm::Value* offset, llvm::Value* available, image::checked_bounds kind) {
    llvm::BasicBlock* before = m_builder.GetInsertBlock();
    builder rare(
        llvm::SplitBlockAndInsertIfThen(is_outside, m_access.instruction->getIterator(), false,
                                        llvm::MDBuilder(m_builder.getContext()).createUnlikelyBranchWeights()));
    llvm::Value* harmless =
        call_checker(rare, "outside", rare.getPtrTy(),
                     {m_address, m_bytes, site(), offset, available, rare.getInt32(static_cast<unsigned>(kind))});
    m_builder.SetInsertPoint(m_access.instruction);
    llvm::PHINode* chosen = m_builder.CreatePHI(m_builder.getPtrTy(), 2);
    chosen->addIncoming(m_address, before);
    chosen->addIncoming(harmless, rare.GetInsertBlock());
    m_address = chosen;
  }

  void check_bounds() {
    builder& b = m_builder;
    const provenance& origin = m_access.origin;
    llvm::Value* offset = b.CreatePtrDiff(b.getInt8Ty(), m_address, b.CreateAddrSpaceCast(origin.first, b.getPtrTy()));
    llvm::Value* is_outside =
        b.CreateOr(b.CreateICmpUGT(offset, origin.bytes), b.CreateICmpUGT(m_bytes, b.CreateSub(origin.bytes, offset)));
    report_if(is_outside, offset, origin.bytes, origin.kind);
  }

  void check_element() {
    llvm::Value* zero = m_builder.getInt64(0);
    report_if(m_builder.CreateNot(m_access.origin.is_in_range), zero, zero, image::checked_bounds::element);
  }

  void check_plain() {
    if (m_access.operand)
      m_address = call_checker(m_builder, "write", m_builder.getPtrTy(), {m_address, m_bytes, site()});
    else
      call_checker(m_builder, "read", m_builder.getVoidTy(), {m_address, m_bytes, site()});
  }

  void check_atomic() {
    llvm::Instruction& atomic = *m_access.instruction;
    m_address = call_checker(m_builder, "before_atomic", m_builder.getPtrTy(), {m_address, m_bytes, site()});
    builder after(atomic.getNextNode());
    llvm::Value* succeeded =
        llvm::isa<llvm::AtomicCmpXchgInst>(atomic) ? after.CreateExtractValue(&atomic, 1) : after.getTrue();
    call_checker(after, "after_atomic", after.getVoidTy(),
                 {m_address, m_bytes, site(), after.CreateZExt(succeeded, after.getInt32Ty())});
  }

  const access& m_access;
  site_table& m_sites;
  builder m_builder;
  llvm::Value* m_address;
  llvm::Value* m_bytes;
  llvm::Constant* m_site = nullptr;
};

void instrument_fence(llvm::FenceInst& fence, site_table& sites) {
  builder b(&fence);
  if (scope_of(fence) != checked_scope::work_item)
    call_checker(b, "fence", b.getVoidTy(),
                 {sites.add(fence, checked_operation::fence, scope_of(fence), order_of(fence.getOrdering()))});
  fence.eraseFromParent();
}

/// The program may break any of these promises, and LLVM would then remove the checks that show it. Work-items also
/// take turns on one thread, under a lock, so no atomic operation needs a scope of its own any more.
void drop_promises(llvm::Instruction& instruction) {
  if (llvm::isa<llvm::AssumeInst, llvm::NoAliasScopeDeclInst>(instruction)) return (void)instruction.eraseFromParent();
  if (llvm::isa<llvm::GetElementPtrInst>(instruction)) instruction.dropPoisonGeneratingFlags();
  if (instruction.mayReadOrWriteMemory()) instruction.dropUnknownNonDebugMetadata();
  if (instruction.isAtomic()) llvm::setAtomicSyncScopeID(&instruction, llvm::SyncScope::System);
}

} // namespace

void instrument_accesses(llvm::Function& function, site_table& sites) {
  std::vector<access> accesses;
  for (llvm::Instruction& each : llvm::instructions(function))
    if (std::optional<access> found = access_of(each)) {
      found->origin = provenance_of(*found->address, function);
      accesses.push_back(*found);
    }
  // A split moves all that follows it, so going backwards keeps the work linear in a long block.
  for (const access& each : llvm::reverse(accesses)) instrumenter(each, sites).run();
  for (llvm::FenceInst* fence : instructions_of<llvm::FenceInst>(function)) instrument_fence(*fence, sites);
  for (llvm::Instruction* each : instructions_of<llvm::Instruction>(function)) drop_promises(*each);
  for (llvm::Argument& argument : function.args()) argument.removeAttr(llvm::Attribute::NoAlias);
}

} // namespace falx::lowering::checked

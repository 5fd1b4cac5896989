#include "lowering/ptx/noalias_version.hpp"

#include "lowering/analysis/arguments.hpp"
#include "lowering/analysis/captured_pointers.hpp"
#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/ptx/user_ptx.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::lowering::ptx {
namespace {

/// Beyond these, the version takes too long to build, or its condition too long to check at each launch.
constexpr unsigned most_instructions = 20'000;
constexpr std::size_t most_pointers = 32;

/// Tells LLVM that the pointers are aligned. Returns whether that raises the alignment of an access at a varying
/// address, which the back end could then merge with its neighbours.
bool assume_alignment(llvm::Function& entry, const captured_pointers& traced) {
  for (llvm::AddrSpaceCastInst* global : instructions_of<llvm::AddrSpaceCastInst>(entry))
    if (const auto* capture = llvm::dyn_cast<llvm::LoadInst>(global->getPointerOperand()))
      if (const auto offset = argument_offset(*capture); offset && traced.pointers.contains(*offset))
        builder(global->getNextNode())
            .CreateAlignmentAssumption(entry.getDataLayout(), global, image::noalias_alignment);
  llvm::AssumptionCache assumptions(entry);
  const llvm::DominatorTree dominators(entry);
  return llvm::any_of(traced.accesses, [&](const captured_pointers::access& each) {
    llvm::Value* address = llvm::getLoadStorePointerOperand(each.instruction);
    if (address == nullptr || llvm::isa<llvm::LoadInst>(address->stripInBoundsConstantOffsets())) return false;
    const llvm::Align known =
        llvm::getKnownAlignment(address, entry.getDataLayout(), each.instruction, &assumptions, &dominators);
    return std::min(known, llvm::Align(image::noalias_alignment)) > llvm::getLoadStoreAlignment(each.instruction);
  });
}

/// Gives each pointer an alias scope. Two pointers that are only read may in fact be equal, but that does no harm,
/// because LLVM may reorder reads anyway.
void add_scopes(llvm::LLVMContext& context, const captured_pointers& traced) {
  llvm::MDBuilder nodes(context);
  llvm::MDNode* domain = nodes.createAnonymousAliasScopeDomain();
  llvm::SmallVector<std::pair<std::uint64_t, llvm::MDNode*>> scopes;
  for (const std::uint64_t offset : llvm::make_first_range(traced.pointers))
    scopes.emplace_back(offset, nodes.createAnonymousAliasScope(domain));
  for (const auto& [instruction, origins] : traced.accesses) {
    llvm::SmallVector<llvm::Metadata*> own, others;
    for (const auto& [offset, scope] : scopes) (llvm::is_contained(origins, offset) ? own : others).push_back(scope);
    const auto append = [&](unsigned kind, llvm::ArrayRef<llvm::Metadata*> added) {
      instruction->setMetadata(
          kind, llvm::MDNode::concatenate(instruction->getMetadata(kind), llvm::MDNode::get(context, added)));
    };
    append(llvm::LLVMContext::MD_alias_scope, own);
    append(llvm::LLVMContext::MD_noalias, others);
  }
}

} // namespace

std::vector<image::noalias_pointer> assume_noalias(llvm::Function& entry) {
  if (entry.getInstructionCount() > most_instructions || uses(*entry.getParent(), user_ptx::effects)) return {};
  const captured_pointers traced(entry);
  if (traced.pointers.size() > most_pointers) return {};
  const bool realigned = assume_alignment(entry, traced);
  if (!realigned && !traced.noalias_would_free_a_load()) return {};
  add_scopes(entry.getContext(), traced);
  std::vector<image::noalias_pointer> pointers;
  for (const auto& [offset, pointer] : traced.pointers)
    pointers.push_back({static_cast<std::uint32_t>(offset), pointer.written});
  return pointers;
}

} // namespace falx::lowering::ptx

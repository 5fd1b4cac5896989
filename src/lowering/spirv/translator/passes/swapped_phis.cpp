#include "lowering/spirv/translator/passes/swapped_phis.hpp"

#include "lowering/editing.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::lowering::spirv {
namespace {

/// Whether the phi's value comes back to it through other phis of its block.
bool is_swapped(llvm::PHINode* start) {
  llvm::SetVector<llvm::PHINode*> reached;
  reached.insert(start);
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (llvm::Value* incoming : reached[next]->incoming_values()) {
      if (incoming == start && next != 0) return true;
      auto* source = llvm::dyn_cast<llvm::PHINode>(incoming);
      if (source != nullptr && source->getParent() == start->getParent()) reached.insert(source);
    }
  return false;
}

} // namespace

void demote_swapped_phis(llvm::Function& entry) {
  if (llvm::none_of(instructions_of<llvm::CallInst>(entry), std::mem_fn(&llvm::CallInst::isConvergent))) return;
  for (llvm::PHINode* each : llvm::filter_to_vector(instructions_of<llvm::PHINode>(entry), is_swapped))
    for (llvm::User* access : llvm::DemotePHIToStack(each)->users()) {
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(access))
        load->setVolatile(true);
      else
        llvm::cast<llvm::StoreInst>(access)->setVolatile(true);
    }
}

} // namespace falx::lowering::spirv

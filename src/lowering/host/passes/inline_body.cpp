#include "lowering/host/passes/inline_body.hpp"

#include "lowering/host/common/body.hpp"
#include "support/check.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::host {
namespace {

/// The block at which the call resumes the body, or null if the body has no resume points or the call may name any.
BasicBlock* resumed_block(const llvm::CallBase& call, Function& body) {
  auto* dispatch = llvm::dyn_cast<llvm::SwitchInst>(body.getEntryBlock().getTerminator());
  const auto* point = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(parameter::resume));
  if (dispatch == nullptr || point == nullptr || dispatch->getCondition() != body.getArg(parameter::resume))
    return nullptr;
  return dispatch->findCaseValue(point)->getCaseSuccessor();
}

/// Copies a body with only the blocks that run from `start`. LLVM's inliner would drop the others too, but it looks at
/// each of them for every call, which takes time with the square of the number of barriers.
Function& copy_region(Function& body, BasicBlock& start) {
  Function& copy = *Function::Create(body.getFunctionType(), Function::InternalLinkage, "", body.getParent());
  copy.setAttributes(body.getAttributes());
  llvm::ValueToValueMapTy map;
  for (auto [original, copied] : llvm::zip(body.args(), copy.args())) map[&original] = &copied;
  builder b(BasicBlock::Create(body.getContext(), "", &copy));
  llvm::SmallVector<BasicBlock*> blocks;
  for (BasicBlock* block : llvm::depth_first(&start))
    map[block] = blocks.emplace_back(llvm::CloneBasicBlock(block, map, "", &copy));

  const auto bring_variable = [&](Value* used) {
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(used); variable != nullptr && map.count(variable) == 0)
      map[variable] = b.Insert(variable->clone());
  };
  for (BasicBlock* block : blocks) {
    for (llvm::PHINode& phi : block->phis())
      phi.removeIncomingValueIf([&](unsigned index) { return map.count(phi.getIncomingBlock(index)) == 0; }, false);
    for (Instruction& each : *block) llvm::for_each(each.operand_values(), bring_variable);
  }
  b.CreateBr(blocks.front());
  // Only debug records can still name a value of another region, and this makes them name none.
  for (BasicBlock* block : blocks)
    for (Instruction& each : *block) {
      llvm::RemapDbgRecordRange(body.getParent(), each.getDbgRecordRange(), map, llvm::RF_NoModuleLevelChanges);
      llvm::RemapInstruction(&each, map, llvm::RF_NoModuleLevelChanges);
    }
  copy.setSubprogram(body.getSubprogram());
  return copy;
}

} // namespace

void inline_body(Function& entry, Function& body) {
  for (llvm::User* user : llvm::make_early_inc_range(body.users())) {
    auto& call = llvm::cast<llvm::CallBase>(*user);
    FALX_CHECK(call.getFunction() == &entry);
    BasicBlock* start = resumed_block(call, body);
    Function* region = start != nullptr ? &copy_region(body, *start) : nullptr;
    if (region != nullptr) call.setCalledFunction(region);
    llvm::InlineFunctionInfo unused;
    llvm::InlineFunction(call, unused);
    if (region != nullptr) region->eraseFromParent();
  }
  body.eraseFromParent();
}

} // namespace falx::lowering::host

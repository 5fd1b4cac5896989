// Devices have no addresses of code. All the functions in a constant table are known, so a switch serves.

#include "lowering/editing.hpp"
#include "lowering/neutral/steps.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::lowering::neutral {
namespace {

using builder = llvm::IRBuilder<>;

/// A call whose target is loaded from a constant.
struct table_call {
  llvm::SmallVector<llvm::GEPOperator*> steps; ///< They add up to the load's offset in the table.
  llvm::SmallVector<std::pair<std::uint64_t, llvm::Function*>> targets; ///< By offset. Empty for any other call.
};

table_call analyse(llvm::CallInst& call) {
  constexpr unsigned entry_bytes = sizeof(void*);
  auto* load = llvm::dyn_cast<llvm::LoadInst>(call.getCalledOperand());
  if (load == nullptr || !load->isSimple() || load->getAlign() < entry_bytes) return {};
  table_call found;
  llvm::Value* base = load->getPointerOperand();
  while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(base))
    base = found.steps.emplace_back(step)->getPointerOperand();
  auto* table = llvm::dyn_cast<llvm::GlobalVariable>(base);
  const llvm::DataLayout& layout = call.getDataLayout();
  if (table == nullptr || !table->isConstant() || !table->hasDefinitiveInitializer() ||
      table->getPointerAlignment(layout) < entry_bytes)
    return {};

  for (std::uint64_t offset = 0; offset < layout.getTypeAllocSize(table->getValueType()); offset += entry_bytes) {
    auto* target = llvm::dyn_cast_or_null<llvm::Function>(
        llvm::ConstantFoldLoadFromConst(table->getInitializer(), load->getType(), llvm::APInt(64, offset), layout));
    if (target != nullptr && target->getFunctionType() == call.getFunctionType())
      found.targets.emplace_back(offset, target);
  }
  return found;
}

void replace_call(llvm::CallInst& call, const table_call& found) {
  llvm::BasicBlock* before = call.getParent();
  llvm::BasicBlock* after = before->splitBasicBlock(&call);
  before->getTerminator()->eraseFromParent();
  builder out(before);
  out.SetCurrentDebugLocation(call.getDebugLoc());
  llvm::Value* offset = out.getInt64(0);
  for (llvm::GEPOperator* step : found.steps)
    offset = out.CreateAdd(llvm::emitGEPOffset(&out, call.getDataLayout(), step), offset);
  llvm::SwitchInst* choice = out.CreateSwitch(offset, add_trap(*before->getParent()));

  llvm::PHINode* result = call.use_empty() ? nullptr : builder(&call).CreatePHI(call.getType(), found.targets.size());
  for (const auto& [place, target] : found.targets) {
    out.SetInsertPoint(llvm::BasicBlock::Create(call.getContext(), "", before->getParent(), after));
    choice->addCase(out.getInt64(place), out.GetInsertBlock());
    llvm::CallInst* direct = out.Insert(llvm::cast<llvm::CallInst>(call.clone()));
    direct->setCalledFunction(target);
    out.CreateBr(after);
    if (result != nullptr) result->addIncoming(direct, out.GetInsertBlock());
  }
  replace(call, result);
}

} // namespace

bool replace_table_calls(llvm::Function& function) {
  bool changed = false;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    const table_call found = analyse(*call);
    if (found.targets.empty()) continue;
    replace_call(*call, found);
    changed = true;
  }
  return changed;
}

} // namespace falx::lowering::neutral

#include "lowering/spirv/translator/passes/pointer_constants.hpp"

#include "lowering/builtins.hpp"
#include "lowering/spirv/translator/common/ir.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ReplaceConstant.h>

namespace falx::lowering::spirv {
namespace {

/// The limit is low because every work-item makes its own copies.
constexpr std::uint64_t most_copied_bytes = 16 << 10;

/// Whether the variable's address may reach another work-item: through memory that is not private, or a shuffle.
bool leaves_work_item(const llvm::AllocaInst& variable) {
  llvm::SmallSetVector<const llvm::Value*, 16> addresses;
  addresses.insert(&variable);
  for (unsigned next = 0; next < addresses.size(); ++next)
    for (const llvm::User* user : addresses[next]->users()) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      if (is_collective(*user) || (store != nullptr && store->getValueOperand() == addresses[next] &&
                                   !llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(store->getPointerOperand()))))
        return true;
      if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst, llvm::CastInst, llvm::FreezeInst,
                    llvm::InsertValueInst>(user))
        addresses.insert(user);
    }
  return false;
}

} // namespace

void copy_pointer_constants(llvm::Function& kernel) {
  builder start(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  builder fill(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::SmallVector<llvm::Constant*> originals;
  llvm::SmallVector<llvm::AllocaInst*> copies;
  std::uint64_t bytes = 0;
  for (llvm::GlobalVariable& variable : kernel.getParent()->globals()) {
    if (!holds_pointers(variable)) continue;
    start.SetInsertPoint(kernel.getEntryBlock().begin());
    llvm::AllocaInst* copy = copies.emplace_back(start.CreateAlloca(variable.getValueType()));
    copy->setAlignment(std::max(copy->getAlign(), variable.getAlign().valueOrOne()));
    fill.CreateStore(variable.getInitializer(), copy);
    variable.setInitializer(llvm::Constant::getNullValue(variable.getValueType()));
    originals.push_back(&variable);
    bytes += kernel.getDataLayout().getTypeAllocSize(variable.getValueType());
  }
  if (bytes > most_copied_bytes)
    throw refusal("its constants that hold pointers take " + llvm::Twine(bytes) + " bytes, and the limit is " +
                  llvm::Twine(most_copied_bytes));
  for (llvm::Constant* original : originals) original->removeDeadConstantUsers();
  llvm::convertUsersOfConstantsToInstructions(originals);
  for (auto [original, copy] : llvm::zip(originals, copies))
    for (llvm::Use& use : llvm::make_early_inc_range(original->uses()))
      if (llvm::isa<llvm::Instruction>(use.getUser())) use = copy;
  if (llvm::any_of(copies, [](const llvm::AllocaInst* copy) { return leaves_work_item(*copy); }))
    throw refusal("it passes the address of a constant that holds pointers to another work-item");
}

} // namespace falx::lowering::spirv

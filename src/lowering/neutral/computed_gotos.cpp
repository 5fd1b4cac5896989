// Devices have no addresses of code. All the labels that a computed goto can reach are known, so a switch serves.

#include "lowering/editing.hpp"
#include "lowering/neutral/steps.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::lowering::neutral {
namespace {

using builder = llvm::IRBuilder<>;
using label_numbers = llvm::DenseMap<llvm::BasicBlock*, llvm::ConstantInt*>;

void replace_jump(llvm::IndirectBrInst& jump, const label_numbers& numbers) {
  builder out(&jump);
  auto* choice =
      out.CreateSwitch(out.CreatePtrToInt(jump.getAddress(), out.getInt64Ty()), add_trap(*jump.getFunction()));
  for (llvm::BasicBlock* target : jump.successors())
    if (numbers.contains(target) && choice->findCaseDest(target) == nullptr)
      choice->addCase(numbers.at(target), target);
    else
      target->removePredecessor(jump.getParent(), true);
  jump.eraseFromParent();
}

} // namespace

void replace_computed_gotos(llvm::Module& module) {
  llvm::IntegerType* word = llvm::Type::getInt64Ty(module.getContext());
  label_numbers numbers;
  for (llvm::Function& function : module) {
    for (llvm::BasicBlock& block : function) {
      llvm::BlockAddress* address = llvm::BlockAddress::lookup(&block);
      if (address == nullptr) continue;
      llvm::ConstantInt* number = llvm::ConstantInt::get(word, numbers.size() + 1); // No label's address is null.
      numbers[&block] = number;
      address->replaceAllUsesWith(llvm::ConstantExpr::getIntToPtr(number, address->getType()));
      address->destroyConstant();
    }
    for (llvm::IndirectBrInst* jump : instructions_of<llvm::IndirectBrInst>(function)) replace_jump(*jump, numbers);
  }
}

} // namespace falx::lowering::neutral

#include "lowering/analysis/reachability.hpp"

#include <llvm/IR/InstIterator.h>

namespace falx::lowering {
namespace {

void visit(llvm::Value* value, llvm::SmallPtrSetImpl<llvm::Constant*>& seen,
           std::vector<llvm::GlobalObject*>& objects) {
  auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(value);
  if (constant == nullptr || llvm::isa<llvm::ConstantData>(constant) || !seen.insert(constant).second) return;
  if (auto* function = llvm::dyn_cast<llvm::Function>(constant)) {
    for (llvm::Instruction& instruction : llvm::instructions(*function))
      for (llvm::Value* operand : instruction.operands()) visit(operand, seen, objects);
  } else {
    for (llvm::Value* operand : constant->operands()) visit(operand, seen, objects);
  }
  if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(constant)) objects.push_back(object);
}

} // namespace

std::vector<llvm::GlobalObject*> reached_from(llvm::Constant& root) {
  llvm::SmallPtrSet<llvm::Constant*, 32> seen;
  std::vector<llvm::GlobalObject*> objects;
  visit(&root, seen, objects);
  return objects;
}

} // namespace falx::lowering

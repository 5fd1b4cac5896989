#include "plugin/reach.hpp"

#include "lowering/marks.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

namespace falx::plugin {

bool is_copied(const llvm::GlobalValue& value) {
  if (value.isDeclaration()) return false;
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value))
    return variable->isConstant() && !variable->hasAttribute(lowering::marks::address);
  return !value.getName().starts_with("__falx_");
}

llvm::SetVector<llvm::GlobalValue*> reachable_from(llvm::ArrayRef<llvm::Function*> roots) {
  llvm::SetVector<llvm::Constant*> constants(roots.begin(), roots.end());
  const auto add_operands = [&](llvm::User& user) {
    for (llvm::Value* operand : user.operand_values())
      if (auto* constant = llvm::dyn_cast<llvm::Constant>(operand);
          constant && !llvm::isa<llvm::ConstantData>(constant))
        constants.insert(constant);
  };

  llvm::SetVector<llvm::GlobalValue*> globals;
  for (std::size_t i = 0; i < constants.size(); ++i) {
    llvm::Constant* constant = constants[i];
    if (auto* global = llvm::dyn_cast<llvm::GlobalValue>(constant)) {
      globals.insert(global);
      if (!is_copied(*global)) continue;
    }
    add_operands(*constant);
    if (auto* function = llvm::dyn_cast<llvm::Function>(constant))
      for (llvm::Instruction& instruction : llvm::instructions(*function)) add_operands(instruction);
  }
  return globals;
}

} // namespace falx::plugin

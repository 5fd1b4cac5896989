#include "plugin/annotations.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::plugin {
namespace {

/// Adds the record to `taken` if it is Falx's, and returns whether it was. A global's record and a local's both hold
/// the subject, the text, the file, the line and the arguments.
bool take(llvm::Function* function, const llvm::User& record, std::vector<annotation>& taken) {
  llvm::StringRef name;
  if (!llvm::getConstantStringInfo(record.getOperand(1), name) || !name.starts_with("falx.")) return false;
  if (function == nullptr) return true;
  taken.push_back({function, name});
  if (const auto* arguments = llvm::dyn_cast<llvm::GlobalVariable>(record.getOperand(4)))
    for (unsigned i = 0; i < arguments->getValueType()->getStructNumElements(); ++i)
      taken.back().arguments.push_back(arguments->getInitializer()->getAggregateElement(i));
  return true;
}

void take_global(llvm::Module& module, std::vector<annotation>& taken) {
  llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global.annotations");
  if (list == nullptr) return;
  std::vector<llvm::Constant*> others;
  for (llvm::Value* operand : list->getInitializer()->operand_values()) {
    auto* record = llvm::cast<llvm::Constant>(operand);
    if (!take(llvm::dyn_cast<llvm::Function>(record->getOperand(0)), *record, taken)) others.push_back(record);
  }
  if (others.empty())
    list->eraseFromParent();
  else
    list->replaceInitializer(
        llvm::ConstantArray::get(llvm::ArrayType::get(others[0]->getType(), others.size()), others));
}

void take_local(llvm::Module& module, std::vector<annotation>& taken) {
  for (llvm::Function& function : module) {
    if (function.getIntrinsicID() != llvm::Intrinsic::var_annotation) continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      if (take(call->getFunction(), *call, taken)) call->eraseFromParent();
    }
  }
}

} // namespace

std::uint64_t annotation::number(std::size_t index) const {
  const auto* value = llvm::dyn_cast<llvm::ConstantInt>(arguments[index]);
  return value != nullptr ? value->getLimitedValue() : 0;
}

std::vector<annotation> take_annotations(llvm::Module& module) {
  std::vector<annotation> taken;
  take_global(module, taken);
  take_local(module, taken);
  return taken;
}

} // namespace falx::plugin

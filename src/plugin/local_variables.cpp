#include "plugin/local_variables.hpp"

#include "lowering/marks.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::plugin {
namespace {

/// Programs declare an array of bytes, and divide it into arrays of wider types and of vectors.
constexpr llvm::Align least_alignment = llvm::Align::Constant<16>();

/// Whether this is a `work_group_static`, or an array of them. Clang adds a number to the name of each further
/// specialisation.
bool is_local_type(llvm::Type* type) {
  while (type->isArrayTy()) type = type->getArrayElementType();
  const auto* record = llvm::dyn_cast<llvm::StructType>(type);
  if (record == nullptr || !record->hasName()) return false;
  llvm::StringRef name = record->getName();
  return name.consume_front("class.sycl::ext::oneapi::experimental::work_group_static") &&
         (name.empty() || name.front() == '.');
}

/// A variable that other files can name stays one variable when their device code is linked.
void define(llvm::GlobalVariable& variable, bool is_internal) {
  variable.setInitializer(llvm::UndefValue::get(variable.getValueType()));
  variable.setLinkage(is_internal ? llvm::GlobalValue::InternalLinkage : llvm::GlobalValue::WeakODRLinkage);
  variable.setAlignment(std::max(variable.getAlign().valueOrOne(), least_alignment));
  variable.setComdat(nullptr);
  variable.addAttribute(lowering::marks::local_variable);
}

void make_static(llvm::AllocaInst& slot) {
  // The lifetime markers go, and so does any initialiser: it would race with the other work-items' writes.
  for (llvm::User* user : llvm::make_early_inc_range(slot.users())) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (llvm::isa<llvm::LifetimeIntrinsic, llvm::MemIntrinsic>(user) || (store && store->getPointerOperand() == &slot))
      llvm::cast<llvm::Instruction>(user)->eraseFromParent();
  }
  auto* variable = new llvm::GlobalVariable(*slot.getModule(), slot.getAllocatedType(), false,
                                            llvm::GlobalValue::ExternalLinkage, nullptr, "work_group_static");
  variable->setAlignment(slot.getAlign());
  define(*variable, true);
  slot.replaceAllUsesWith(variable);
  slot.eraseFromParent();
}

} // namespace

void define_local_variables(llvm::Module& module, const llvm::Module& original) {
  for (llvm::GlobalVariable& variable : module.globals())
    if (is_local_type(variable.getValueType()))
      define(variable, original.getNamedGlobal(variable.getName())->hasLocalLinkage());

  std::vector<llvm::AllocaInst*> slots;
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction); slot && is_local_type(slot->getAllocatedType()))
        slots.push_back(slot);
  for (llvm::AllocaInst* slot : slots) make_static(*slot);
}

} // namespace falx::plugin

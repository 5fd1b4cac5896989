#include "lowering/transforms/item_arrays.hpp"

#include "lowering/editing.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering {
namespace {

/// Metadata on a variable: the number of entries, and the bytes of each.
constexpr const char* mark_name = "falx.item_array";

std::uint64_t number(const llvm::MDNode& mark, unsigned position) {
  return llvm::mdconst::extract<llvm::ConstantInt>(mark.getOperand(position))->getZExtValue();
}

bool reaches_only_a_part(const llvm::Use& use) {
  const llvm::User* user = use.getUser();
  if (llvm::isa<llvm::StoreInst>(user)) return use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
  return llvm::isa<llvm::GetElementPtrInst, llvm::LoadInst, llvm::LifetimeIntrinsic>(user);
}

} // namespace

void mark_item_array(llvm::CallInst& call) {
  const auto constant = [&](unsigned position) { return llvm::cast<llvm::ConstantInt>(call.getArgOperand(position)); };
  auto* variable = llvm::dyn_cast<llvm::AllocaInst>(call.getArgOperand(0));
  auto* type = variable != nullptr ? llvm::dyn_cast<llvm::StructType>(variable->getAllocatedType()) : nullptr;
  if (type != nullptr && !type->isLiteral() && type->getName().starts_with("class.") &&
      constant(1)->equalsInt(call.getDataLayout().getTypeAllocSize(type)))
    variable->setMetadata(mark_name, llvm::MDNode::get(call.getContext(), {llvm::ValueAsMetadata::get(constant(2)),
                                                                           llvm::ValueAsMetadata::get(constant(3))}));
  call.eraseFromParent();
}

void shorten_item_arrays(llvm::Function& function, std::uint64_t most_items) {
  for (llvm::AllocaInst* variable : instructions_of<llvm::AllocaInst>(function)) {
    const llvm::MDNode* mark = variable->getMetadata(mark_name);
    if (mark == nullptr || number(*mark, 0) <= most_items || !llvm::all_of(variable->uses(), reaches_only_a_part))
      continue;
    const std::uint64_t bytes = function.getDataLayout().getTypeAllocSize(variable->getAllocatedType()) -
                                (number(*mark, 0) - most_items) * number(*mark, 1);
    variable->setAllocatedType(llvm::ArrayType::get(llvm::Type::getInt8Ty(function.getContext()), bytes));
    variable->setMetadata(mark_name, nullptr);
  }
}

} // namespace falx::lowering

#include "lowering/checked/provenance.hpp"

#include "lowering/builtins.hpp"
#include "lowering/checked/marks.hpp"
#include "lowering/target.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>

namespace falx::lowering::checked {
namespace {

using image::checked_bounds;

llvm::CallInst* as_mark(llvm::Value* value, llvm::StringRef name) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && call->getCalledOperand()->getName() == name ? call : nullptr;
}

/// Looks through arithmetic, choices and the marks of elements.
llvm::SmallSetVector<llvm::Value*, 4> objects_of(llvm::Value& address) {
  llvm::SmallSetVector<llvm::Value*, 4> objects;
  llvm::SmallSetVector<llvm::Value*, 4> roots;
  roots.insert(&address);
  for (std::size_t next = 0; next < roots.size(); ++next) {
    llvm::SmallVector<const llvm::Value*> found;
    llvm::getUnderlyingObjects(roots[next], found, nullptr, /*MaxLookup=*/0);
    for (const llvm::Value* each : found) {
      auto* object = const_cast<llvm::Value*>(each);
      llvm::CallInst* element = as_mark(object, element_mark);
      element != nullptr ? roots.insert(element->getArgOperand(0)) : objects.insert(object);
    }
  }
  return objects;
}

bool is_shared(const llvm::Value* object, const llvm::Function& function) {
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object))
    return variable->getAddressSpace() == local_address_space && !variable->hasAttribute(collective_memory_mark);
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(object))
    return !is_kernel(function) && !argument->hasByValAttr();
  return !llvm::isa<llvm::AllocaInst>(object);
}

provenance bounds_of(llvm::Value& object, llvm::Function& function) {
  const llvm::DataLayout& layout = function.getDataLayout();
  const auto sized = [&](std::uint64_t bytes, checked_bounds kind) {
    return provenance{&object, llvm::ConstantInt::get(llvm::Type::getInt64Ty(object.getContext()), bytes), kind};
  };
  if (llvm::CallInst* array = as_mark(&object, array_mark))
    return {array, array->getArgOperand(1), checked_bounds::accessor};
  if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&object); variable != nullptr && variable->isStaticAlloca())
    return sized(variable->getAllocationSize(layout).value(), checked_bounds::private_array);
  if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&object); variable != nullptr && !variable->isDeclaration())
    return sized(layout.getTypeAllocSize(variable->getValueType()),
                 variable->isConstant() ? checked_bounds::constant : checked_bounds::local_array);
  if (llvm::isa<llvm::Argument>(object) && is_kernel(function))
    if (const std::uint64_t bytes = function.getParamDereferenceableBytes(0))
      return sized(bytes, checked_bounds::private_array);
  return {};
}

/// Returns the flag of the element that the address lies in, or null. Any other offset from an element makes an
/// ordinary pointer, as in `(&row[size])[-1]`.
llvm::Value* range_flag_of(llvm::Value& address, const llvm::DataLayout& layout) {
  std::int64_t offset = 0;
  llvm::CallInst* element = as_mark(llvm::GetPointerBaseWithConstantOffset(&address, offset, layout), element_mark);
  const auto* bytes = element != nullptr ? llvm::dyn_cast<llvm::ConstantInt>(element->getArgOperand(1)) : nullptr;
  return bytes != nullptr && offset >= 0 && offset < bytes->getSExtValue() ? element->getArgOperand(2) : nullptr;
}

} // namespace

provenance provenance_of(llvm::Value& address, llvm::Function& function) {
  const auto objects = objects_of(address);
  provenance found = objects.size() == 1 ? bounds_of(*objects.front(), function) : provenance{};
  found.is_in_range = range_flag_of(address, function.getDataLayout());
  found.is_shared = llvm::any_of(objects, [&](const llvm::Value* each) { return is_shared(each, function); });
  return found;
}

bool is_surely_within(const provenance& origin, llvm::Value& address, llvm::Value& bytes,
                      const llvm::DataLayout& layout) {
  const auto* accessed = llvm::dyn_cast<llvm::ConstantInt>(&bytes);
  const auto* available = llvm::dyn_cast<llvm::ConstantInt>(origin.bytes);
  std::int64_t offset = 0;
  return accessed != nullptr && available != nullptr &&
         llvm::GetPointerBaseWithConstantOffset(&address, offset, layout) == origin.first && offset >= 0 &&
         offset + accessed->getZExtValue() <= available->getZExtValue();
}

} // namespace falx::lowering::checked

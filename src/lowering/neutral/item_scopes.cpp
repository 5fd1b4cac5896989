#include "lowering/neutral/item_scopes.hpp"

#include "lowering/editing.hpp"
#include "lowering/neutral/steps.hpp"

#include <sycl/detail/builtins.hpp>

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::neutral {
namespace {

using falx::detail::item_scope;

/// Erases the marker of a scope that has just been inlined, and returns its kind.
std::optional<item_scope> take_marker(llvm::ArrayRef<llvm::CallBase*> inlined_calls) {
  for (llvm::CallBase* call : inlined_calls) {
    if (call->getCalledOperand()->getName() != item_scope_marker) continue;
    const auto kind = static_cast<item_scope>(llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue());
    call->eraseFromParent();
    return kind;
  }
  return std::nullopt;
}

std::optional<item_scope> inline_scope(llvm::CallInst& call, llvm::Function& scope, item_scopes& found) {
  llvm::BasicBlock* first = call.getParent()->splitBasicBlock(&call, "items");
  llvm::BasicBlock* after = first->splitBasicBlock(call.getNextNode(), "group");
  call.setCalledFunction(&scope);
  llvm::InlineFunctionInfo info;
  if (!llvm::InlineFunction(call, info, /*MergeAttributes=*/true).isSuccess()) return std::nullopt;
  found.private_variables.insert_range(info.StaticAllocas);
  llvm::df_iterator_default_set<llvm::BasicBlock*> seen;
  seen.insert(after);
  llvm::append_range(found.each.emplace_back(), llvm::depth_first_ext(first, seen));
  found.blocks.insert_range(found.each.back());
  return take_marker(info.InlinedCallSites);
}

bool is_obstacle(const llvm::Instruction& instruction, const item_scopes& scopes) {
  if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) return !variable->isStaticAlloca();
  if (scopes.contains(instruction))
    return llvm::any_of(instruction.users(),
                        [&](const llvm::User* user) { return !scopes.contains(*llvm::cast<llvm::Instruction>(user)); });
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && (call->isIndirectCall() || call->isTerminator());
}

} // namespace

hidden_scopes::hidden_scopes(llvm::Module& module) {
  for (llvm::CallInst* marker : calls_of(module.getFunction(item_scope_marker))) {
    llvm::Function* scope = marker->getFunction();
    // A built-in's name makes `flatten` inline every function on the way from the kernel to the scope.
    auto* stand_in = llvm::Function::Create(scope->getFunctionType(), llvm::GlobalValue::ExternalLinkage,
                                            llvm::Twine(item_scope_marker) + ".hidden", module);
    stand_in->setAttributes(scope->getAttributes());
    for (llvm::CallInst* call : calls_of(scope)) call->setCalledFunction(stand_in);
    scope->setLinkage(llvm::GlobalValue::ExternalLinkage);
    m_scopes[stand_in] = scope;
  }
}

std::optional<item_scopes> hidden_scopes::inline_into(llvm::Function& kernel) const {
  item_scopes found;
  bool has_items = false;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(kernel)) {
    llvm::Function* scope = m_scopes.lookup(call->getCalledOperand());
    if (scope == nullptr) continue;
    const std::optional<item_scope> kind = inline_scope(*call, *scope, found);
    if (!kind) return std::nullopt;
    has_items |= kind != item_scope::private_values;
    found.has_physical_items |= kind == item_scope::physical_items;
  }
  if (!has_items || has_item_scope(kernel) ||
      llvm::any_of(llvm::instructions(kernel), [&](const llvm::Instruction& each) { return is_obstacle(each, found); }))
    return std::nullopt;
  return found;
}

bool has_item_scope(llvm::Function& function) {
  return llvm::any_of(instructions_of<llvm::CallInst>(function), [](const llvm::CallInst* call) {
    return call->getCalledOperand()->getName().starts_with(item_scope_marker);
  });
}

llvm::Function& axis_query(llvm::Module& module, llvm::StringRef name) {
  llvm::LLVMContext& context = module.getContext();
  auto& query = *llvm::cast<llvm::Function>(
      module.getOrInsertFunction(name, llvm::Type::getInt64Ty(context), llvm::Type::getInt32Ty(context)).getCallee());
  promise_no_side_effects(query, llvm::MemoryEffects::none());
  return query;
}

} // namespace falx::lowering::neutral

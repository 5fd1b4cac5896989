#include "lowering/neutral/group_variables.hpp"

#include "lowering/builtins.hpp"
#include "lowering/editing.hpp"
#include "lowering/neutral/steps.hpp"
#include "lowering/pipeline.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::neutral {
namespace {

using builder = llvm::IRBuilder<>;

constexpr std::uint64_t most_local_bytes = 48 * 1024;
constexpr std::uint64_t strictest_local_alignment = 128;

/// Whether the test holds for each use of an address within the variable, other than to compute another such address.
bool all_uses(llvm::Value& variable, llvm::function_ref<bool(const llvm::Use&, const llvm::Instruction&)> test) {
  llvm::SetVector<llvm::Value*> addresses;
  addresses.insert(&variable);
  for (std::size_t next = 0; next < addresses.size(); ++next)
    for (const llvm::Use& use : addresses[next]->uses()) {
      auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(user))
        addresses.insert(user);
      else if (!user->isLifetimeStartOrEnd() && !test(use, *user))
        return false;
    }
  return true;
}

bool is_read(const llvm::Use& use) {
  const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(use.getUser());
  return llvm::isa<llvm::LoadInst>(use.getUser()) || (copy != nullptr && &use == &copy->getRawSourceUse());
}

bool is_write(const llvm::Use& use) {
  if (llvm::isa<llvm::StoreInst>(use.getUser())) return use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
  const auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(use.getUser());
  return fill != nullptr && &use == &fill->getRawDestUse();
}

/// Whether the threads' copies of the variable would always be equal.
bool may_replicate(llvm::AllocaInst& variable, const item_scopes& scopes) {
  return !scopes.private_variables.contains(&variable) &&
         all_uses(variable, [&](const llvm::Use& use, const llvm::Instruction& user) {
           return is_read(use) || (is_write(use) && !scopes.contains(user));
         });
}

/// Whether only the group scope can reach the variable, so that the leader may keep it to itself.
bool is_leaders_own(llvm::AllocaInst& variable, const item_scopes& scopes) {
  return all_uses(variable, [&](const llvm::Use& use, const llvm::Instruction& user) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&user);
    const bool is_lent = call != nullptr && call->isArgOperand(&use) && call->doesNotCapture(use.getOperandNo());
    return !scopes.contains(user) && (is_read(use) || is_write(use) || is_lent);
  });
}

/// A variable or a capture counts as private memory wherever it ends up, as it does with one thread for each group.
void answer_private_queries(llvm::Function& kernel) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(kernel))
    if (builtin_called(*call) == builtin::is_private &&
        llvm::isa<llvm::AllocaInst, llvm::Argument>(llvm::getUnderlyingObject(call->getArgOperand(0))))
      replace(*call, llvm::ConstantInt::getTrue(kernel.getContext()));
}

/// Runs SROA on the variables that may be replicated. A call keeps it from the others. That dissolves the closures of
/// the item scopes, which shows how the variables that they captured are used, so it takes several rounds.
void promote(llvm::Function& kernel, const item_scopes& scopes) {
  builder out(kernel.getContext());
  const llvm::FunctionCallee pin = kernel.getParent()->getOrInsertFunction("falx.pin", out.getVoidTy(), out.getPtrTy());
  pass_runner passes(nullptr);
  const auto is_free = [&](llvm::AllocaInst* variable) { return may_replicate(*variable, scopes); };
  llvm::SmallVector<llvm::AllocaInst*> pinned;
  do {
    pinned = instructions_of<llvm::AllocaInst>(kernel);
    llvm::erase_if(pinned, is_free);
    llvm::SmallVector<llvm::CallInst*> pins;
    out.SetInsertPoint(kernel.getEntryBlock().getTerminator());
    for (llvm::AllocaInst* variable : pinned) pins.push_back(out.CreateCall(pin, {variable}));
    passes.run(kernel, "sroa<preserve-cfg>");
    for (llvm::CallInst* call : pins) call->eraseFromParent();
    answer_private_queries(kernel);
  } while (llvm::any_of(pinned, is_free));
}

void erase_lifetime_markers(llvm::AllocaInst& variable) {
  for (llvm::User* user : llvm::make_early_inc_range(variable.users()))
    if (auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user)) marker->eraseFromParent();
}

std::uint64_t bytes_of(const llvm::AllocaInst& variable) {
  return variable.getAllocationSize(variable.getDataLayout()).value();
}

/// Takes the calls of `__falx_item_array`, and makes each of their objects a private variable with one entry.
bool make_item_arrays_private(llvm::Function& kernel, item_scopes& scopes) {
  const auto is_in_scope = [&](const llvm::Use&, const llvm::Instruction& user) { return scopes.contains(user); };
  llvm::DenseSet<llvm::AllocaInst*> shortened;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(kernel)) {
    if (call->getCalledOperand()->getName() != "__falx_item_array") continue;
    const auto number = [&](unsigned index) {
      return llvm::cast<llvm::ConstantInt>(call->getArgOperand(index))->getZExtValue();
    };
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(call->getArgOperand(0));
    if (variable == nullptr) return false;
    if (shortened.insert(variable).second) {
      if (bytes_of(*variable) != number(1) || !all_uses(*variable, is_in_scope)) return false;
      variable->setAllocatedType(
          llvm::ArrayType::get(llvm::Type::getInt8Ty(kernel.getContext()), number(1) - (number(2) - 1) * number(3)));
      erase_lifetime_markers(*variable);
      scopes.private_variables.insert(variable);
    }
    call->eraseFromParent();
  }
  return true;
}

/// Each thread may have the arguments at an address of its own, which is of no use to another.
void copy_escaping_arguments(const kernel& flattened) {
  llvm::Function& function = *flattened.function;
  llvm::Argument* arguments = function.getArg(0);
  if (!llvm::PointerMayBeCaptured(arguments, /*ReturnCaptures=*/true, /*MaxUsesToExplore=*/UINT_MAX)) return;
  const llvm::Align alignment(flattened.description.argument_alignment);
  builder out(&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::AllocaInst* copy =
      out.CreateAlloca(llvm::ArrayType::get(out.getInt8Ty(), flattened.description.argument_bytes));
  copy->setAlignment(alignment);
  arguments->replaceAllUsesWith(copy);
  out.CreateMemCpy(copy, alignment, arguments, alignment, flattened.description.argument_bytes);
}

} // namespace

bool place_group_variables(const kernel& flattened, item_scopes& scopes) {
  llvm::Function& function = *flattened.function;
  promote(function, scopes);
  if (!make_item_arrays_private(function, scopes)) return false;
  copy_escaping_arguments(flattened);
  std::uint64_t total = 0;
  for (llvm::AllocaInst* variable : instructions_of<llvm::AllocaInst>(function)) {
    if (scopes.private_variables.contains(variable)) continue;
    if (is_leaders_own(*variable, scopes)) continue;
    if (variable->getAlign() > strictest_local_alignment) return false;
    const std::uint64_t bytes = std::max<std::uint64_t>(bytes_of(*variable), 1);
    total += bytes;
    erase_lifetime_markers(*variable);
    replace(*variable, add_local_memory(*function.getParent(), bytes, variable->getAlign().value(), false));
  }
  return total <= most_local_bytes;
}

} // namespace falx::lowering::neutral

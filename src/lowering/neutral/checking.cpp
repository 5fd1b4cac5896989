#include "lowering/neutral/checking.hpp"

#include "lowering/checked/marks.hpp"
#include "lowering/editing.hpp"
#include "lowering/neutral/steps.hpp"
#include "lowering/pipeline.hpp"
#include "lowering/source_chain.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::lowering::neutral {
namespace {

/// A larger variable is a `private_memory`, which no two work-items share, or would not fit in local memory.
constexpr std::uint64_t largest_group_variable = 32 << 10;
/// In instructions. A larger function with several callers stays a call, and its reports lack those callers.
constexpr unsigned largest_shared_inline = 5000;
/// Each round can make more calls direct. Only recursion through a pointer would go on for ever.
constexpr unsigned most_rounds = 8;

/// Short loops are unrolled because only then can ids and ranges, which are arrays, live in registers.
constexpr const char* harmless_passes =
    "sroa<preserve-cfg>,sccp,loop(loop-rotate,loop-unroll-full),sroa<preserve-cfg>,instsimplify";

bool calls(const llvm::Instruction& instruction, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

/// Returns the variable whose address this instruction of the user's puts into a closure, or null.
llvm::AllocaInst* captured_by(llvm::Instruction& instruction) {
  auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  auto* variable = store != nullptr ? llvm::dyn_cast<llvm::AllocaInst>(store->getValueOperand()) : nullptr;
  if (variable == nullptr || !variable->isStaticAlloca()) return nullptr;
  const std::vector<source_frame> chain = source_chain(instruction);
  return !chain.empty() && !chain.front().is_library() ? variable : nullptr;
}

/// The marks around the work-items' loops pair up on every path, so a block is either inside such a loop or outside.
llvm::SetVector<llvm::AllocaInst*> captured_at_group_scope(llvm::Function& kernel) {
  llvm::SetVector<llvm::AllocaInst*> found;
  llvm::SmallPtrSet<llvm::BasicBlock*, 32> seen;
  llvm::SmallVector<std::pair<llvm::BasicBlock*, bool>> pending{{&kernel.getEntryBlock(), false}};
  while (!pending.empty()) {
    auto [block, is_in_loop] = pending.pop_back_val();
    if (!seen.insert(block).second) continue;
    for (llvm::Instruction& each : *block) {
      is_in_loop = calls(each, checked::begin_items_mark) || (is_in_loop && !calls(each, checked::end_items_mark));
      if (llvm::AllocaInst* variable = is_in_loop ? nullptr : captured_by(each)) found.insert(variable);
    }
    for (llvm::BasicBlock* next : llvm::successors(block)) pending.emplace_back(next, is_in_loop);
  }
  return found;
}

void move_to_local_memory(llvm::AllocaInst& variable) {
  const std::uint64_t bytes = variable.getAllocationSize(variable.getDataLayout()).value();
  if (bytes == 0 || bytes > largest_group_variable) return;
  for (llvm::User* user : llvm::make_early_inc_range(variable.users()))
    if (auto* lifetime = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user)) lifetime->eraseFromParent();
  llvm::IRBuilder<> b(&variable);
  const llvm::FunctionCallee allocate = variable.getModule()->getOrInsertFunction(
      "__falx_static_local_memory", b.getPtrTy(), b.getInt64Ty(), b.getInt64Ty());
  replace(variable, b.CreateCall(allocate, {b.getInt64(bytes), b.getInt64(variable.getAlign().value())}));
}

class inliner {
public:
  void visit(llvm::Function& function) {
    if (!m_is_finished.try_emplace(&function, false).second) return;
    unsigned round = 0;
    do simplify(function);
    while (++round <= most_rounds && inline_calls(function));
    m_is_finished[&function] = true;
  }

private:
  void simplify(llvm::Function& function) {
    m_passes.run(function, harmless_passes);
    for (llvm::AssumeInst* assumption : instructions_of<llvm::AssumeInst>(function))
      if (!checked::read_marked_by(*assumption)) assumption->eraseFromParent();
    llvm::removeUnreachableBlocks(function);
    for (llvm::BasicBlock& block : llvm::make_early_inc_range(function)) llvm::MergeBlockIntoPredecessor(&block);
  }

  bool inline_calls(llvm::Function& caller) {
    bool changed = false;
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(caller)) {
      llvm::Function* callee = call->getCalledFunction();
      if (callee == nullptr || callee->isDeclaration()) continue;
      visit(*callee);
      if (!should_inline(*callee)) continue;
      llvm::InlineFunctionInfo unused;
      changed |= llvm::InlineFunction(*call, unused, /*MergeAttributes=*/true).isSuccess();
    }
    return changed;
  }

  bool should_inline(const llvm::Function& callee) {
    return m_is_finished[&callee] &&
           (callee.hasOneUse() || callee.getInstructionCount() <= largest_shared_inline || depends_on_launch(callee));
  }

  pass_runner m_passes{nullptr};
  llvm::DenseMap<const llvm::Function*, bool> m_is_finished;
};

} // namespace

void share_group_variables(llvm::Module& module) {
  llvm::SetVector<llvm::Function*> kernels;
  for (llvm::CallInst* call : checked::calls_named(module, checked::begin_items_mark))
    if (is_kernel(*call->getFunction())) kernels.insert(call->getFunction());
  for (llvm::Function* kernel : kernels)
    for (llvm::AllocaInst* variable : captured_at_group_scope(*kernel)) move_to_local_memory(*variable);
}

void inline_for_checking(llvm::Module& module) {
  remove_unused(module);
  inliner worker;
  for (llvm::Function& function : module)
    if (!function.isDeclaration()) worker.visit(function);
}

} // namespace falx::lowering::neutral

#include "lowering/checked/builtins.hpp"

#include "lowering/builtins.hpp"
#include "lowering/checked/marks.hpp"
#include "lowering/editing.hpp"
#include "support/check.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

namespace falx::lowering::checked {
namespace {

using builder = llvm::IRBuilder<>;
using image::checked_item;
using image::checked_operation;

std::size_t offset_of_answer(builtin which, const llvm::CallInst& call) {
  const auto on_axis = [&](std::size_t first) { return first + axis_of(call) * sizeof(std::uint64_t); };
  switch (which) {
  case builtin::global_id: return on_axis(offsetof(checked_item, global_id));
  case builtin::global_size: return on_axis(offsetof(checked_item, global_size));
  case builtin::local_id: return on_axis(offsetof(checked_item, local_id));
  case builtin::local_size: return on_axis(offsetof(checked_item, local_size));
  case builtin::group_id: return on_axis(offsetof(checked_item, group_id));
  case builtin::group_count: return on_axis(offsetof(checked_item, group_count));
  case builtin::sub_group_id: return offsetof(checked_item, sub_group_id);
  case builtin::sub_group_count: return offsetof(checked_item, sub_group_count);
  case builtin::sub_group_lane: return offsetof(checked_item, sub_group_lane);
  case builtin::sub_group_size: return offsetof(checked_item, sub_group_size);
  default: FALX_UNREACHABLE();
  }
}

llvm::Value* answer_query(llvm::CallInst& call, builtin which, unsigned sub_group_size) {
  builder b(&call);
  if (which == builtin::sub_group_width) return b.getInt32(sub_group_size);
  if (which == builtin::is_local || which == builtin::is_private)
    return call_checker(b, which == builtin::is_local ? "is_local" : "is_private", call.getType(),
                        {call.getArgOperand(0)});
  llvm::Value* item = call.getFunction()->getArg(1);
  llvm::LoadInst* load = b.CreateLoad(call.getType(), b.CreatePtrAdd(item, b.getInt64(offset_of_answer(which, call))));
  load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(b.getContext(), {}));
  return load;
}

checked_operation operation_of(builtin which) {
  switch (which) {
  case builtin::barrier: return checked_operation::barrier;
  case builtin::sub_group_barrier: return checked_operation::sub_group_barrier;
  case builtin::subset_barrier: return checked_operation::subset_barrier;
  case builtin::shuffle_32:
  case builtin::shuffle_64: return checked_operation::shuffle;
  case builtin::subset_shuffle: return checked_operation::subset_shuffle;
  case builtin::ballot: return checked_operation::ballot;
  case builtin::subset_ballot: return checked_operation::subset_ballot;
  case builtin::tangle: return checked_operation::tangle;
  default: FALX_UNREACHABLE();
  }
}

/// A collective's arguments are its value, its source lane and its members, without those that it has no use for.
llvm::Value* run_collective(llvm::CallInst& call, builtin which, site_table& sites) {
  builder b(&call);
  const bool has_members = is_subset_collective(call) && which != builtin::tangle;
  const unsigned others = call.arg_size() - (has_members ? 1 : 0);
  llvm::Value* value = others > 0 ? b.CreateZExt(b.CreateFreeze(call.getArgOperand(0)), b.getInt64Ty()) : b.getInt64(0);
  llvm::Value* result =
      call_checker(b, "collective", b.getInt64Ty(),
                   {sites.add(call, operation_of(which)), value, others > 1 ? call.getArgOperand(1) : b.getInt32(0),
                    has_members ? call.getArgOperand(others) : b.getInt32(~0U)});
  return call.use_empty() ? nullptr : b.CreateTrunc(result, call.getType());
}

/// A built-in's place in program order: the numbers of the loops' headers around it, and then that of its own block.
using position = std::vector<unsigned>;

/// Lists the built-ins in an order in which a loop's come before those after the loop.
///
/// The checker completes the earliest tangle that lanes wait in. So that lanes of different iterations do not meet,
/// each loop with a tangle gets one more at its header, which counts as the last of the loop.
std::multimap<position, llvm::CallInst*> builtins_in_order(llvm::Function& body) {
  const llvm::DominatorTree dominators(body);
  const llvm::LoopInfo loops(dominators);
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> numbers;
  const auto position_in = [&](const llvm::Loop* loop, unsigned own) {
    position path{own};
    for (; loop != nullptr; loop = loop->getParentLoop()) path.insert(path.begin(), numbers[loop->getHeader()]);
    return path;
  };
  std::multimap<position, llvm::CallInst*> calls;
  llvm::MapVector<const llvm::Loop*, llvm::Function*> tangled;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&body)) {
    const unsigned number = numbers.try_emplace(block, numbers.size()).first->second;
    for (llvm::Instruction& each : *block) {
      if (!builtin_called(each)) continue;
      auto& call = llvm::cast<llvm::CallInst>(each);
      const llvm::Loop* loop = loops.getLoopFor(block);
      calls.emplace(position_in(loop, number), &call);
      for (; loop != nullptr && builtin_called(call) == builtin::tangle; loop = loop->getParentLoop())
        tangled[loop] = call.getCalledFunction();
    }
  }
  for (const auto& [loop, tangle] : tangled)
    calls.emplace(position_in(loop, UINT_MAX), builder(&*loop->getHeader()->getFirstInsertionPt()).CreateCall(tangle));
  return calls;
}

} // namespace

void call_checker_for_builtins(llvm::Function& body, unsigned sub_group_size, site_table& sites) {
  for (const auto& [place, call] : builtins_in_order(body)) {
    const builtin which = builtin_called(*call).value();
    replace(*call,
            is_collective(*call) ? run_collective(*call, which, sites) : answer_query(*call, which, sub_group_size));
  }
}

void call_checker_for_marks(llvm::Module& module, site_table& sites) {
  const auto forward = [&](const char* mark, const char* name, bool needs_site) {
    for (llvm::CallInst* call : calls_named(module, mark)) {
      builder b(call);
      llvm::SmallVector<llvm::Value*> arguments(call->args());
      if (needs_site) arguments.insert(arguments.begin(), sites.add(*call, checked_operation::barrier));
      call_checker(b, name, b.getVoidTy(), arguments);
    }
  };
  forward(mismatch_mark, "mismatch", true);
  forward(begin_items_mark, "item_barrier", false);
  forward(next_item_mark, "next_item", false);
  forward(end_items_mark, "item_barrier", false);
  drop_checks(module);
}

} // namespace falx::lowering::checked

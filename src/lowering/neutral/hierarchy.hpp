#pragma once

// Gives hierarchical kernels a second form, for every target but the CPU, in which each work-item has a thread.
//
// The headers mark the functions that all threads run, such as `parallel_for_work_item`. A call of one is an *item
// scope*, and the rest of the kernel is its *group scope*. The new form must act as if the group scope ran once:
// - Its variables move to local memory, unless every thread can keep an equal copy in registers (group_variables.hpp).
// - One thread, the leader, has its effects. The others compute only what the item scopes need (group_leader.hpp).
// - Barriers order the accesses that could otherwise race (group_barriers.hpp).
//
// LLVM must not optimise across the edge of an item scope before that is done. It would, for example, keep a variable
// that one work-item writes in a register. So the form is made from a copy of the extracted kernel, whose item scopes
// are hidden until the rest has been flattened.
//
// It assumes that the kernel has no data race, so that threads which load the same address between two barriers get the
// same value. A kernel that fails a premise of one of the steps keeps the form with one thread for each work-group.

#include "lowering/neutral/neutral.hpp"

namespace falx::lowering::neutral {

/// Returns a copy of the module with only its hierarchical kernels, or null if none needs the second form. It must be
/// called before `keep_groups_serial`.
std::unique_ptr<llvm::Module> copy_hierarchical_kernels(const llvm::Module& module, const options& settings);

/// Answers the built-ins of hierarchical kernels for one thread in each work-group. It runs before `flatten`.
void keep_groups_serial(llvm::Module& module);

/// Makes `result.with_item_threads` from that copy and from the finished `result.simplified`, and describes the kernels
/// that got the second form.
void give_items_threads(std::unique_ptr<llvm::Module> copy, neutral_modules& result, const options& settings);

} // namespace falx::lowering::neutral

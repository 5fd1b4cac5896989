#pragma once

#include "lowering/builtins.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::lowering {

/// Emits `sub_group_id`, `sub_group_count` or `sub_group_size`, for a GPU that cuts a work-group into runs of `width`
/// work-items. The two callbacks give the work-group's linear size and the work-item's linear position in it, in 32
/// bits.
llvm::Value* answer_sub_group_query(llvm::IRBuilder<>& out, builtin which, std::uint32_t width,
                                    llvm::function_ref<llvm::Value*()> group_size,
                                    llvm::function_ref<llvm::Value*()> position);

} // namespace falx::lowering

#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering {

/// Answers `has_wide_subsets`, and deletes the branches that the answer rules out.
void answer_wide_subsets(llvm::Module& module, bool answer);

} // namespace falx::lowering

#pragma once

#include <llvm/IR/GlobalObject.h>
#include <vector>

namespace falx::lowering {

/// The functions and variables that a constant refers to, directly or through others, including the constant itself.
/// Each function comes after those that it calls.
std::vector<llvm::GlobalObject*> reached_from(llvm::Constant& root);

} // namespace falx::lowering

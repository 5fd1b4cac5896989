#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering::host {

/// Gives each function that calls a processor intrinsic or inline assembly the features that its source was compiled
/// for, at every level. It must run last, when those calls are inlined and each level has set its own features.
void restore_host_features(llvm::Module& module);

} // namespace falx::lowering::host

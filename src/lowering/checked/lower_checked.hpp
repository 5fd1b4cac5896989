#pragma once

#include "lowering/target.hpp"

namespace falx::lowering {

/// Takes the place of `lower_host` for a module of checked kernels, and leaves its functions in the same way. Each
/// kernel has one scalar version, which runs one work-item and tells the checker what that does.
result lower_checked(llvm::Module& module, const options& settings);

} // namespace falx::lowering

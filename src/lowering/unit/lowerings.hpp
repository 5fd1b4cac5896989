#pragma once

#include "lowering/target.hpp"

namespace falx::lowering {

/// Calls that target's `lower_` function.
result lower(image::target target, llvm::Module& module, const options& settings);

} // namespace falx::lowering

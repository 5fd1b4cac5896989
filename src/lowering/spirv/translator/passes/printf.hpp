#pragma once

#include "lowering/options.hpp"

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Turns printf, failed assertions and traps into calls that write a record to the printf buffer, and links in the
/// library that does so (src/builtins/spirv).
///
/// A work-item that fails then returns. In a kernel with barriers or shuffles it continues instead, because the others
/// would wait for it. The pass must follow `inline_calls`.
void lower_printf(llvm::Function& kernel, const options& settings);

} // namespace falx::lowering::spirv

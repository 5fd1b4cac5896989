#pragma once

#include "lowering/options.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

/// Turns calls of `printf` and `__assert_fail` into calls of the driver's `vprintf` and `__assertfail`. A format that
/// the driver might not understand goes through the adapter in src/builtins/ptx/print.cpp, which is then linked in.
void lower_printf(llvm::Module& module, const options& settings);

} // namespace falx::lowering::ptx

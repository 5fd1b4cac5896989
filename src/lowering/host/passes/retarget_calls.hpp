#pragma once

#include "lowering/host/common/processor.hpp"

#include <map>

namespace falx::lowering::host {

/// For a function and a processor, the copy of the function that is compiled for that processor.
using function_copies = std::map<std::pair<Function*, const processor*>, Function*>;

/// Makes the caller, and all that it reaches, call copies of functions that are compiled for the target. So code that
/// is not inlined uses the same instruction set as its version of the kernel.
///
/// A module's kernels share `copies`. Each new copy is given to `finish` before its own calls are redirected.
void retarget_calls(Function& caller, const processor& target, function_copies& copies,
                    llvm::function_ref<void(Function&)> finish);

} // namespace falx::lowering::host

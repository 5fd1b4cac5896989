#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Inlines every call of a defined function, because the vectoriser works on one function. A call that LLVM cannot
/// inline stays, and `why_not_lockstep` then rules the body out.
///
/// It assumes that there is no recursion, and that `why_not_vectorisable` has found no indirect call or inline
/// assembly.
void inline_calls(Function& body);

} // namespace falx::lowering::host

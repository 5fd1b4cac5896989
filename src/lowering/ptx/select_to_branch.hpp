#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Turns a select back into a branch where one side calls the maths library. LLVM made the select because it takes such
/// a call for one cheap instruction. Only arithmetic that has no other user, touches no memory and is not convergent
/// moves into the branch.
///
/// It must run before `lower_maths`. It declines if the user's PTX has effects, since that code may count on the warp's
/// staying together.
void restore_branches(llvm::Function& function);

} // namespace falx::lowering::ptx

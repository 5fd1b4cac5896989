#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering {

/// Answers `driver_combines` with false, and deletes the branches that would call `combine`. It is for targets whose
/// drivers have no group reductions of their own: the headers' portable code remains.
void drop_driver_collectives(llvm::Function& function);

} // namespace falx::lowering

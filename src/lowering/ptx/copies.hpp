#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Expands short copies and fills of constant length into accesses of up to 16 bytes, and aligns private arrays for
/// them. The back end would copy 8 bytes at a time, with each load waiting for the store before it.
///
/// All loads come before all stores, so the two sides may overlap. No access is wider than its known alignment, and
/// volatile copies are left alone.
void widen_copies(llvm::Function& function);

} // namespace falx::lowering::ptx

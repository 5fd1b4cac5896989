#pragma once

#include "lowering/host/common/builder.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::host {

/// Turns copies and fills of a short, constant length into loads and stores, which can be vectorised. Each reads all
/// its bytes before it writes any, so the two ranges may overlap. Volatile ones stay.
void expand_short_copies(Function& body);

/// Replaces a memcpy or memset by a loop. Its length and the alignment of its pointers must be multiples of `step`.
void expand_copy_as_loop(llvm::MemIntrinsic& transfer, std::uint64_t step);

} // namespace falx::lowering::host

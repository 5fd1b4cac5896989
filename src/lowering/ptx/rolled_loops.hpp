#pragma once

#include "lowering/ptx/listing.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

/// Whether the source has asked for some loop to stay rolled, or to be unrolled by a certain factor. Ask before any
/// pass unrolls, since that leaves the same metadata.
bool limits_unrolling(const llvm::Module& module);

/// Makes a patch site of each directive that keeps one of the entry point's loops rolled, if the kernel has stable
/// arguments. LLVM puts those on the loops that it has unrolled in part and on their remainders, whose lengths a
/// version for the arguments may know. Unrolling changes no result, so it assumes nothing.
///
/// The text does not tell whose a directive is, so skip this pass where `limits_unrolling` holds.
void mark_rolled_loops(listing& lines);

} // namespace falx::lowering::ptx

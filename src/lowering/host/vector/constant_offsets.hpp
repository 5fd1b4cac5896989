#pragma once

#include "lowering/host/common/builder.hpp"
#include "lowering/pipeline.hpp"

namespace falx::lowering::host {

/// Moves the constant terms of indices to the end of their addresses, so that `tile[i + 1]` and `tile[i + 2]` share a
/// base. The vectoriser then works out that base once, and can join the accesses.
///
/// A constant leaves an extension or a shift only if the sum cannot wrap, as its flags say. That includes the pair of
/// shifts in which LLVM writes a 32-bit index that is never negative, and which would hide its stride.
void separate_constant_offsets(Function& body, pass_runner& passes);

} // namespace falx::lowering::host

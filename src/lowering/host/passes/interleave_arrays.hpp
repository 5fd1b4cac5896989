#pragma once

#include "lowering/host/common/builder.hpp"
#include "lowering/pipeline.hpp"

namespace falx::lowering::host {

/// Replaces a private array by one for the whole gang, in which the lanes' elements lie side by side (a structure of
/// arrays). An access with a uniform index then becomes one vector load or store. The new alloca has
/// `interleaved_mark`. The vectoriser gives each lane a whole copy of any other.
///
/// It checks these conditions, and leaves an array alone if one fails:
/// - The address does not escape, and is compared or merged only with pointers into the same array.
/// - No access is atomic, and each moves whole bytes.
///
/// The elements are as large as the size and alignment of every access allow.
void interleave_private_arrays(Function& body, unsigned width, pass_runner& passes);

} // namespace falx::lowering::host

#pragma once

#include "lowering/ptx/listing.hpp"

namespace falx::lowering::ptx {

/// Adds the patch sites with which the runtime can compile the kernel for the values of its arguments, once it has seen
/// that they stay the same. They leave the general code as it is.
///
/// A value is worth a new version if it is a divisor, a specialization constant or a stride in a loop, or if it decides
/// a comparison alone, as a flag or the length of a counted loop does. A kernel that has such a value also gets sites
/// for those that gain a little: factors, and the bounds of other loops. Pointers and plain data get none, so they may
/// change freely. Each integer division whose divisor is computed from such values gets a site too, because the driver
/// does not turn a division by a constant into a multiplication.
///
/// It works on text, to see the values as the driver will. It leaves alone a module that holds the user's text, whose
/// results pinned_results.hpp cannot keep the same in all versions, and functions other than the entry point.
void mark_stable_arguments(listing& lines, const image::kernel& described);

} // namespace falx::lowering::ptx

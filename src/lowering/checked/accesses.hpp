#pragma once

#include "lowering/checked/sites.hpp"

namespace falx::lowering::checked {

/// Makes the function tell the checker of each marked read, and of each write, atomic operation and fence. An access
/// whose object is known is also compared with that object's bounds. A write that is found invalid goes to a harmless
/// address, so that the program can go on to its other faults.
///
/// It assumes that `mark_reads` has run, and that local memory is still in its variables.
void instrument_accesses(llvm::Function& function, site_table& sites);

} // namespace falx::lowering::checked

#pragma once

#include "lowering/checked/sites.hpp"

namespace falx::lowering::checked {

/// Replaces the built-ins of a kernel's body. A query reads the `image::checked_item` that is the body's second
/// argument, and a collective calls the checker, which runs the group's other work-items until they have arrived too.
void call_checker_for_builtins(llvm::Function& body, unsigned sub_group_size, site_table& sites);

/// Replaces the headers' marks that the checker has to know of. It assumes that the accesses are instrumented.
void call_checker_for_marks(llvm::Module& module, site_table& sites);

} // namespace falx::lowering::checked

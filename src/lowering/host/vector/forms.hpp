#pragma once

// How wide a kernel's gangs are, and how they are cut from its groups.

#include "lowering/host/body.hpp"
#include "lowering/host/vector/vectorise.hpp"

namespace falx::lowering::host {

/// Whether the body cannot tell one work-group from its neighbour.
bool can_merge_groups(const kernel_body& body);

/// The forms to build for a processor, the best last. With `general`, the first is one that takes groups of any shape.
llvm::SmallVector<gang_form, 2> forms_for(const kernel_body& body, const image::kernel& description,
                                          const processor& target, bool general);

} // namespace falx::lowering::host

#pragma once

#include "image/table.hpp"
#include "lowering/host/common/body.hpp"

namespace falx::lowering::host {

// Decides whether a kernel may be vectorised. Each function returns the reason why not, as the end of a sentence, or an
// empty string if it finds none.

/// Checks what is known before calls are inlined: the body's size, and instructions that have no vector form.
std::string why_not_vectorisable(const kernel_body& body, const image::kernel& description);

/// Checks a body whose calls are inlined for control flow that would go wrong if its work-items ran in lockstep.
std::string why_not_lockstep(Function& body);

} // namespace falx::lowering::host

#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Inlines a body into the entry that `make_entry` made for it, which must be its only caller, and deletes the body. A
/// call with a constant resume point keeps only the region that starts there.
void inline_body(Function& entry, Function& body);

} // namespace falx::lowering::host

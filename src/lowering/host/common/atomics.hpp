#pragma once

#include "lowering/host/common/builder.hpp"
#include "lowering/options.hpp"

namespace falx::lowering::host {

/// Whether this atomic instruction can become an ordinary one. One thread runs a whole work-group, so no other thread
/// can race with an access to local memory, or with one whose scope is the work-group or narrower.
bool may_become_plain(const Instruction& atomic, const options& settings);

} // namespace falx::lowering::host

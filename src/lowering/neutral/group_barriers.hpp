#pragma once

#include "lowering/neutral/group_leader.hpp"

namespace falx::lowering::neutral {

/// Puts barriers into a hierarchical kernel that `leave_to_leader` has divided. One goes before an item scope, a
/// leader's region or a load of the group scope, if another thread may have touched the same memory since the last
/// barrier, and one of the two accesses is a write. So each is in code that all threads run.
///
/// It tells apart each variable in local memory, the launch's local memory, and what captured pointers point to. A
/// fence, an atomic operation that is not relaxed, a volatile access and a call with effects count as writes to all of
/// them.
void add_group_barriers(llvm::Function& kernel, const item_scopes& scopes, const leader_regions& regions);

} // namespace falx::lowering::neutral

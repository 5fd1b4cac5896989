#pragma once

#include "lowering/neutral/item_scopes.hpp"
#include "lowering/target.hpp"

namespace falx::lowering::neutral {

/// Gives each variable of a hierarchical kernel's group scope one of four homes, and changes no control flow.
/// - A `private_memory` stays private, and is cut down to one value.
/// - A variable that no item scope can write becomes SSA values, if SROA can do that.
/// - One that no item scope can reach stays private, and only the leader's copy is used.
/// - Any other moves to local memory. So do the kernel's arguments, if one thread could pass their address to another.
///
/// Returns false if a `private_memory` is only a part of a variable, if the group scope accesses one or lets its
/// address escape, or if the variables would need more than 48 KiB of local memory or an alignment above 128.
bool place_group_variables(const kernel& flattened, item_scopes& scopes);

} // namespace falx::lowering::neutral

#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Computes every local and global id from the linear local id, so that a gang can span several rows of its group.
///
/// Afterwards the body expects the linear id in place of the local id on axis 0, and its entry must be made with
/// `gang_code::linear`.
void unfold_linear_id(Function& body, unsigned dimensions);

} // namespace falx::lowering::host

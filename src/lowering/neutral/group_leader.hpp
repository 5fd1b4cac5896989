#pragma once

#include "lowering/neutral/item_scopes.hpp"
#include "lowering/target.hpp"

namespace falx::lowering::neutral {

/// Code of the group scope that only the leader runs.
struct leader_region {
  /// All threads run this block, whose branch takes the others past the region.
  llvm::BasicBlock* gate;
  std::vector<llvm::BasicBlock*> blocks;
};
using leader_regions = std::vector<leader_region>;

/// Leaves a hierarchical kernel's group scope to one thread, except for what the item scopes need: the values that they
/// use, and the branches that decide whether they run. All threads compute those. If one is the result of an effect,
/// such as an atomic operation, the leader passes it on through local memory. Outside the regions, the group scope then
/// does nothing to memory but plain loads.
///
/// It assumes that `place_group_variables` has run, and adds no barriers. Returns nothing if the others could not tell
/// where the leader will come out of a region, which takes an endless loop.
std::optional<leader_regions> leave_to_leader(const kernel& flattened, const item_scopes& scopes);

/// Whether this is a call that returns the same block of local memory to all threads, and does nothing else.
bool allocates_local_memory(const llvm::Value& value);

} // namespace falx::lowering::neutral

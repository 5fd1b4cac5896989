#pragma once

// Turns a body into a coroutine: it returns at each barrier, and is called again to resume after it.

#include "lowering/host/common/builder.hpp"
#include "lowering/options.hpp"

#include <functional>
#include <vector>

namespace falx::lowering::host {

/// The state of one gang, which the entry keeps at the start of its frame. With uniform barriers it keeps only the
/// resume point, and that only if gangs yield.
struct frame_header {
  std::uint32_t point;
  std::uint16_t local_id[3];
};

/// The code from the kernel's start, or from a work-group barrier, to the next such barriers.
struct region {
  std::vector<unsigned> next;   ///< The regions that can follow.
  std::vector<unsigned> yields; ///< The resume points of the sub-group barriers inside it.
};

struct barrier_plan {
  unsigned group_barriers = 0;     ///< Their resume points are 2, 4, ...
  unsigned sub_group_barriers = 0; ///< Their resume points are 1, 3, ...
  bool uniform = false;            ///< All gangs of a group reach the same barriers in the same order.
  std::uint64_t frame_bytes = 0;
  std::uint64_t shared_bytes = 0;
  std::int64_t saved_shared_offset = 0; ///< Where in its frame a gang that yields keeps a copy of the shared values.
  std::vector<region> regions;          ///< Only for uniform barriers. Region n starts at resume point 2 n.
  bool notes_busy_gangs = false;        ///< See idle_gangs.hpp.

  bool has_barriers() const { return group_barriers + sub_group_barriers != 0; }
};

/// Says whether a value is the same in all gangs of a group.
using uniformity_test = std::function<bool(const Value&)>;

/// Makes the body return at its barriers and resume after them. A value that is live across a barrier is recomputed if
/// that is cheap, and is otherwise saved in `parameter::frame`. Pass `is_uniform` only if the barriers are uniform: the
/// values that it accepts are then saved once for the group, in `parameter::shared`.
///
/// It takes any control flow. It assumes that all barriers are in the body itself, and that its allocas have fixed
/// sizes. The only loads that it recomputes are those of the kernel's arguments, which cannot change.
barrier_plan split_at_barriers(Function& body, const options& settings, const uniformity_test& is_uniform = nullptr);

} // namespace falx::lowering::host

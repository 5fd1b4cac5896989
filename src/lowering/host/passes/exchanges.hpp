#pragma once

// Shuffles and ballots in scalar code, where the work-items of a sub-group run one at a time.

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Each work-item writes to `sent`, waits at a barrier of its sub-group, and reads `received`.
struct exchange_area {
  struct mailbox {
    std::uint64_t ballot;
    std::uint64_t lanes[32];
  };
  mailbox sent;
  mailbox received;
};

/// Replaces each shuffle and ballot of a scalar body by that store, barrier and load. It must come before
/// `split_at_barriers`, which lowers the new barriers.
///
/// It assumes, as SYCL requires, that all work-items of a sub-group that have not returned reach the same shuffles and
/// ballots in the same order.
void lower_exchanges(Function& body);

/// Emits the copy from `sent` to `received`, which must run before each round over a sub-group's work-items.
void emit_mailbox_swap(builder& b, Value* area);

} // namespace falx::lowering::host

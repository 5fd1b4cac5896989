#pragma once

// The locks of the task graph. A task has no mutex of its own, because `fork` could not then take them all: it uses the
// one that its address picks from a fixed table. Only a task that is held, waited for on the host or failed takes its
// lock, so the fast path takes none.

#include "support/false_sharing.hpp"

#include <condition_variable>
#include <mutex>

namespace falx::detail {

/// Hold it only briefly, never together with another, and never while calling a driver or the user's code.
struct alignas(support::false_sharing_bytes) task_lock {
  std::mutex mutex;
  /// Notified when a task that uses this lock makes progress that a thread waits for.
  std::condition_variable progressed;
};

task_lock& lock_for(const void* object) noexcept;

namespace task_locks {

void before_fork();
void after_fork_in_parent();
void after_fork_in_child();

} // namespace task_locks
} // namespace falx::detail

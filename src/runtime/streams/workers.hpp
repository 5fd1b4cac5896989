#pragma once

// The host threads that run host tasks and wait for devices. They start when needed and grow in number while jobs
// wait, so that a job that blocks holds up no other.

#include <functional>

namespace falx::detail::workers {

/// `orphaned` is true in a child process, for a job that was its parent's when it forked. A job never throws.
using job = std::function<void(bool orphaned)>;

/// Has a host thread run the job. If there is none and the system refuses to start one, the caller runs the job.
void post(job work);

/// Makes sure that a thread exists, so that `post` never runs the user's code on the caller's. Throws `errc::runtime`.
void require_thread();

/// Starts a detached thread outside the pool. Throws `errc::runtime`.
void start_thread(std::function<void()> body);

/// Whether any job is waiting or running, other than the caller's own.
bool busy();

/// In a child process, starts the orphaned jobs. Call it before waiting for any job's effect.
void adopt_orphans();

void before_fork();
void after_fork_in_parent();
void after_fork_in_child();

} // namespace falx::detail::workers

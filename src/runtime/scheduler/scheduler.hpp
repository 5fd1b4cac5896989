#pragma once

// Starts each task once its dependencies allow, by carrying out the decisions of decisions/task_engine.hpp.
//
// The scheduler has no thread of its own. A task that cannot start is held behind the one dependency that stops it, and
// the thread that gets that dependency under way moves the task on.

#include "runtime/scheduler/stream_set.hpp"

namespace falx::detail {

class kernel_outputs;

/// What one execution of a command needs besides the command. Most need none of it.
struct execution_extras {
  /// It is called if the device refuses the command.
  std::function<void(const std::exception_ptr&)> on_failure;
  /// It is required for a kernel that has outputs.
  std::shared_ptr<kernel_outputs> outputs;
};

/// Every dependency of every command passes through here. The references need last only for the call to `schedule`.
struct submission {
  const task_ptr& target;
  task_span needs;
  /// It is moved from if the task has to be held.
  command&& what;
  /// A command that runs on the host does not use it.
  const std::shared_ptr<stream_set>& streams;
  execution_extras&& extras = {};
  /// Whether another thread can know of the target already.
  bool shared = true;
};

/// Issues the command on the caller's thread if it can, and otherwise holds the task. It never waits for a task that
/// the user holds up. If the device refuses the command now, this throws and the task counts as done. A later refusal
/// is an asynchronous error.
void schedule(const submission& request);

/// Ends a task that was never scheduled, and starts those that it held back.
void complete(const task_ptr& target) noexcept;

/// Runs a function on a host thread when `needs` have finished.
task_ptr schedule_on_host(task_span needs, std::shared_ptr<error_sink> errors, std::function<void()> function);

/// Returns a task that ends when all of `needs` have, and fails if one of them does. Many tasks that must each follow
/// the same many others can follow this one instead.
task_ptr join(task_span needs);

} // namespace falx::detail

#pragma once

// Starts each command once those that it needs allow.
//
// A stream is given only work whose dependencies are under way, so nothing in a stream ever waits for the user. Any
// other command is held: behind the one dependency that stops it, until the thread that sets that one going moves it
// on.

#include "runtime/scheduler/stream_set.hpp"

namespace falx::detail {

struct submission {
  const command_ptr& target;
  command_span needs;
  work what;
  /// Not used by host work.
  const std::shared_ptr<stream_set>& streams;
  /// Whether another thread can know of the target already.
  bool shared = true;
};

/// Issues the command on the caller's thread if it can, and otherwise keeps it. Never waits for what the user holds up.
/// Throws if the device refuses the work now; the command then counts as done. A later refusal is an asynchronous
/// error.
void schedule(submission&& request);

/// Ends a command that was never scheduled, and starts those that it held back.
void complete(const command_ptr& target) noexcept;

/// Runs a function on a host thread when `needs` have finished.
command_ptr schedule_on_host(command_span needs, std::shared_ptr<error_sink> errors, std::function<void()> function);

/// A command that ends when all of `needs` have, and fails if one does. Many commands that must each follow the same
/// many others can follow this instead.
command_ptr join(command_span needs);

} // namespace falx::detail

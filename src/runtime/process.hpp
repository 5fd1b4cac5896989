#pragma once

// The runtime's part in the life of the process: exit and fork.

#include <functional>

namespace falx::detail {

/// Call after a device's driver is loaded: pending work then finishes at exit before that driver shuts down.
void watch_process();

/// From the first exit handler on. Nothing is cached after that, and no driver is asked to unload code.
bool exiting() noexcept;

/// Waits for the work that devices have been given, and for host threads to stop making more while `wanted` holds.
/// Commands that the user holds up are not waited for.
void settle(const std::function<bool()>& wanted) noexcept;

} // namespace falx::detail

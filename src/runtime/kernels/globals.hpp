#pragma once

// Each device's copies of `device_global` variables.

#include "runtime/scheduler/device_state.hpp"

namespace falx::detail {

/// Returns the address of the device's copy. The first call makes it from the variable's own bytes, and later calls
/// take no lock.
void* global_on(device_state& device, const void* variable, std::size_t bytes);

/// Frees the copies of a library's variables, as that library is closed.
void forget_globals_of(const void* address_in_library) noexcept;

} // namespace falx::detail

#pragma once

// Each device's copies of `device_global` variables.

#include "runtime/device_state.hpp"

namespace falx::detail {

/// Makes the copy on first use, from the variable's own bytes.
void* global_on(device_state& device, const void* variable, std::size_t bytes);

/// Frees the copies of the variables of the library that holds this address, which is being closed.
void forget_globals_of(const void* address_in_library) noexcept;

} // namespace falx::detail
